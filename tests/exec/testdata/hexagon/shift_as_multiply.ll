; targets: hexagon
; rule: shift-as-multiply
; prints: -160 -84 168

@format = constant [10 x i8] c"%d %d %d\0A\00"

define i32 @negated_shift(i32 %x, i32 %y) noinline {
  %sum = add i32 %x, %y
  %inner = shl i32 %sum, 2
  %negative = sub i32 0, %inner
  %outer = shl i32 %negative, 3
  ret i32 %outer
}

define i32 @negative_product(i32 %x) noinline {
  %product = mul i32 %x, -3
  %shifted = shl i32 %product, 2
  ret i32 %shifted
}

define i32 @product(i32 %x) noinline {
  %product = mul i32 %x, 3
  %shifted = shl i32 %product, 3
  ret i32 %shifted
}

define i32 @main() {
  %a = call i32 @negated_shift(i32 2, i32 3)
  %b = call i32 @negative_product(i32 7)
  %c = call i32 @product(i32 7)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
  ret i32 0
}

declare i32 @printf(ptr, ...)
