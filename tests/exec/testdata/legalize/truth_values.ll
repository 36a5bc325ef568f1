; Results whose lanes are single bits, made by operations other than comparisons.
; targets: mipsel hexagon msa msa-be hvx
; prints: 1 0
; prints: -1 0 -1 0
; prints: ffffffff 0

@two = constant [7 x i8] c"%x %x\0A\00"
@four = constant [13 x i8] c"%d %d %d %d\0A\00"

declare i32 @printf(ptr, ...)

; Once x stands for x*x, the second product is the first one again.
define i32 @cube(i1 %x) noinline {
  %square = mul i1 %x, %x
  %cube = mul i1 %square, %x
  %word = zext i1 %cube to i32
  ret i32 %word
}

define <4 x i32> @saturate(<4 x float> %x) noinline {
  %bits = call <4 x i1> @llvm.fptoui.sat.v4i1.v4f32(<4 x float> %x)
  %filled = sext <4 x i1> %bits to <4 x i32>
  ret <4 x i32> %filled
}

define <2 x i32> @pack(i16 %limit) noinline {
  %one = insertelement <64 x i16> poison, i16 %limit, i32 0
  %limits = shufflevector <64 x i16> %one, <64 x i16> poison, <64 x i32> zeroinitializer
  %numbers = call <64 x i16> @llvm.stepvector.v64i16()
  %below = icmp ult <64 x i16> %numbers, %limits
  %words = bitcast <64 x i1> %below to <2 x i32>
  ret <2 x i32> %words
}

define i32 @main() {
  %true = call i32 @cube(i1 true)
  %false = call i32 @cube(i1 false)
  call i32 (ptr, ...) @printf(ptr @two, i32 %true, i32 %false)
  %v = call <4 x i32> @saturate(<4 x float> <float 1.0, float 0.5, float 9.0, float -3.0>)
  %a = extractelement <4 x i32> %v, i32 0
  %b = extractelement <4 x i32> %v, i32 1
  %c = extractelement <4 x i32> %v, i32 2
  %d = extractelement <4 x i32> %v, i32 3
  call i32 (ptr, ...) @printf(ptr @four, i32 %a, i32 %b, i32 %c, i32 %d)
  %words = call <2 x i32> @pack(i16 32)
  %low = extractelement <2 x i32> %words, i32 0
  %high = extractelement <2 x i32> %words, i32 1
  call i32 (ptr, ...) @printf(ptr @two, i32 %low, i32 %high)
  ret i32 0
}
