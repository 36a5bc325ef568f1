; Two writes of a register under opposite conditions share a packet, but a third cannot join them.
; targets: hexagon
; prints: 1 1

@format = constant [7 x i8] c"%d %d\0A\00"

declare i32 @printf(ptr, ...)

define i64 @choose(i1 %a, i1 %b) noinline {
  %either = or i1 %a, %b
  %wide = zext i1 %either to i64
  %differs = icmp ne i64 1, %wide
  %chosen = select i1 %differs, i64 1, i64 %wide
  %rest = srem i64 %chosen, 11
  ret i64 %rest
}

define i32 @main() {
  %a = call i64 @choose(i1 false, i1 true)
  %b = call i64 @choose(i1 false, i1 false)
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %x, i32 %y)
  ret i32 0
}
