; targets: msa
; flags: -global-isel
; prints: 16 5a 40400000
; contains: ld.w
; contains: fmul.w
@format = constant [10 x i8] c"%x %x %x\0A\00"
@words = global [2 x <4 x i32>] [<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 10, i32 20, i32 30, i32 41>]
@reals = global <4 x float> <float 1.0, float 2.0, float 1.5, float 4.0>
declare i32 @printf(ptr, ...)

define <4 x i32> @twiceTheSum(<4 x i32> %x, ptr %other) noinline {
  %y = load <4 x i32>, ptr %other
  %sum = add <4 x i32> %x, %y
  %result = mul <4 x i32> %sum, splat (i32 2)
  ret <4 x i32> %result
}

define i32 @main() {
  %x = load <4 x i32>, ptr @words
  %result = call <4 x i32> @twiceTheSum(<4 x i32> %x, ptr getelementptr (<4 x i32>, ptr @words, i32 1))
  store <4 x i32> %result, ptr @words
  %reals = load <4 x float>, ptr @reals
  %doubled = fmul <4 x float> %reals, splat (float 2.0)
  store <4 x float> %doubled, ptr @reals
  %a = load volatile i32, ptr @words
  %b = load volatile i32, ptr getelementptr (i32, ptr @words, i32 3)
  %c = load volatile i32, ptr getelementptr (i32, ptr @reals, i32 2)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
  ret i32 0
}
