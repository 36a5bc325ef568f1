; targets: hexagon
; flags: -disable-pass=hexagon-early-if
; rule: predicate-block
; rule: fold-predicate-not
; prints: 64 49 5 6

@format = private constant [13 x i8] c"%d %d %d %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @triangle(i32 %x, ptr %p) noinline {
entry:
  %small = icmp slt i32 %x, 5
  br i1 %small, label %then, label %join
then:
  store i32 %x, ptr %p
  br label %join
join:
  %loaded = load i32, ptr %p
  %sum = add i32 %loaded, 4
  %square = mul i32 %sum, %sum
  %low = and i32 %square, 127
  ret i32 %low
}

define i32 @pairs_differ(i64 %x, i64 %y, i32 %a, i32 %b) noinline {
  %differ = icmp ne i64 %x, %y
  %picked = select i1 %differ, i32 %a, i32 %b
  ret i32 %picked
}

define i32 @main() {
  %cell = alloca i32
  store i32 4, ptr %cell
  %a = call i32 @triangle(i32 9, ptr %cell)
  %b = call i32 @triangle(i32 3, ptr %cell)
  %c = call i32 @pairs_differ(i64 1, i64 4294967297, i32 5, i32 6)
  %d = call i32 @pairs_differ(i64 1, i64 1, i32 5, i32 6)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d)
  ret i32 0
}
