; A product that one path needs, and another that both blocks compute.
; pass: machine-sink
; pass: machine-cse
; prints: 12 164
@format = constant [7 x i8] c"%d %d\0A\00"
@sink = global i32 0
declare i32 @printf(ptr, ...)

define i32 @choose(i32 %a, i32 %b, i32 %c) noinline {
entry:
  %square = mul i32 %b, %b
  %cube = mul i32 %square, %b
  %first = mul i32 %b, %c
  store volatile i32 %first, ptr @sink
  %taken = icmp eq i32 %a, 0
  br i1 %taken, label %plain, label %costly
costly:
  %again = mul i32 %b, %c
  store volatile i32 %again, ptr @sink
  store volatile i32 %a, ptr @sink
  %sum = add i32 %cube, %again
  %result = xor i32 %sum, %a
  ret i32 %result
plain:
  ret i32 %first
}

define i32 @main() {
  %x = call i32 @choose(i32 0, i32 3, i32 4)
  %y = call i32 @choose(i32 1, i32 5, i32 8)
  call i32 (ptr, ...) @printf(ptr @format, i32 %x, i32 %y)
  ret i32 0
}
