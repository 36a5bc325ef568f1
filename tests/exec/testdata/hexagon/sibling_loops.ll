; One block enters either of two hardware loops, which need a setup each.
; targets: hexagon
; flags: -disable-pass=loop-reduce -disable-pass=early-machinelicm
; contains: :endloop0
; prints: 244 1280

@format = private constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @either(i1 %first, i32 %x) noinline {
entry:
  br i1 %first, label %five, label %eight
five:
  %i = phi i32 [ 5, %entry ], [ %i.next, %five ]
  %a = phi i32 [ %x, %entry ], [ %a.next, %five ]
  %a.next = mul i32 %a, 3
  %i.next = add i32 %i, -1
  %i.more = icmp ne i32 %i.next, 0
  br i1 %i.more, label %five, label %after.five
after.five:
  %sum = add i32 %a.next, 1
  ret i32 %sum
eight:
  %j = phi i32 [ 8, %entry ], [ %j.next, %eight ]
  %b = phi i32 [ %x, %entry ], [ %b.next, %eight ]
  %b.next = shl i32 %b, 1
  %j.next = add i32 %j, -1
  %j.more = icmp ne i32 %j.next, 0
  br i1 %j.more, label %eight, label %after.eight
after.eight:
  ret i32 %b.next
}

define i32 @main() {
  %a = call i32 @either(i1 true, i32 1)
  %b = call i32 @either(i1 false, i32 5)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  ret i32 0
}
