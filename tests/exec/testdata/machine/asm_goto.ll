; A result of assembly that jumps reaches phis on both ways out.
; targets: mipsel
; prints: 11 30
@format = constant [7 x i8] c"%d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @pick(i32 %a, i32 %b) noinline {
entry:
  %r = callbr i32 asm "addiu $0, $1, 5; beqz $1, ${2:l}", "=&r,r,!i"(i32 %a) to label %normal [label %join]
normal:
  br label %join
join:
  %p = phi i32 [ %r, %entry ], [ %b, %normal ]
  %q = phi i32 [ 1, %entry ], [ 2, %normal ]
  %s = add i32 %p, %r
  %t = add i32 %s, %q
  ret i32 %t
}

define i32 @main() {
  %jumped = call i32 @pick(i32 0, i32 20)
  %fell = call i32 @pick(i32 3, i32 20)
  call i32 (ptr, ...) @printf(ptr @format, i32 %jumped, i32 %fell)
  ret i32 0
}
