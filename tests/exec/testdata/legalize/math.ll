; The math family calls C's routines with the right names, operands and results. These stand in for the library's.
; prints: 7 3 2 12 -5 2147483647 9 8

@format = constant [25 x i8] c"%d %d %d %d %d %d %d %d\0A\00"

declare i32 @printf(ptr, ...)

define float @atan2f(float %y, float %x) {
  %difference = fsub float %y, %x
  ret float %difference
}

define double @frexp(double %x, ptr %exponent) {
  store i32 3, ptr %exponent
  ret double 2.0
}

define float @modff(float %x, ptr %whole) {
  store float 12.0, ptr %whole
  ret float -5.0
}

define double @ldexp(double %x, i32 %exponent) {
  %result = sitofp i32 %exponent to double
  ret double %result
}

define i64 @llround(double %x) {
  ret i64 38654705664
}

define float @__powisf2(float %x, i32 %power) {
  %negated = sub i32 0, %power
  %result = sitofp i32 %negated to float
  ret float %result
}

define void @compute(<2 x float> %v, double %x, i64 %huge, i16 %power) noinline {
  %angles = call <2 x float> @llvm.atan2.v2f32(<2 x float> %v, <2 x float> <float 1.0, float 2.0>)
  %angle = extractelement <2 x float> %angles, i32 1
  %split = call {double, i32} @llvm.frexp.f64.i32(double %x)
  %fraction = extractvalue {double, i32} %split, 0
  %exponent = extractvalue {double, i32} %split, 1
  %parts = call {float, float} @llvm.modf.f32(float %angle)
  %rest = extractvalue {float, float} %parts, 0
  %whole = extractvalue {float, float} %parts, 1
  %scaled = call double @llvm.ldexp.f64.i64(double %x, i64 %huge)
  %rounded = call i64 @llvm.llround.i64.f64(double %x)
  %high = lshr i64 %rounded, 32
  %raised = call float @llvm.powi.f32.i16(float %angle, i16 %power)
  %a = fptosi float %angle to i32
  %b = fptosi double %fraction to i32
  %c = fptosi float %whole to i32
  %d = fptosi float %rest to i32
  %e = fptosi double %scaled to i32
  %f = trunc i64 %high to i32
  %g = fptosi float %raised to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %exponent, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g)
  ret void
}

define i32 @main() {
  call void @compute(<2 x float> <float 5.0, float 9.0>, double 1.0, i64 1099511627776, i16 -8)
  ret i32 0
}
