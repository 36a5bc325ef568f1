; Constrained arithmetic, conversions, comparisons, library calls and vectors.
; oracle: lli

@format = constant [12 x i8] c"%llx %d %d\0A\00"

declare i32 @printf(ptr, ...)

define void @kinds(<2 x double> %v, i64 %n) noinline strictfp {
  %squares = call <2 x double> @llvm.experimental.constrained.fmul.v2f64(<2 x double> %v, <2 x double> %v, metadata !"round.tonearest", metadata !"fpexcept.strict")
  %x = extractelement <2 x double> %squares, i32 1
  %y = call double @llvm.experimental.constrained.uitofp.f64.i64(i64 %n, metadata !"round.tonearest", metadata !"fpexcept.strict")
  %root = call double @llvm.experimental.constrained.sqrt.f64(double %y, metadata !"round.tonearest", metadata !"fpexcept.strict")
  %sum = call double @llvm.experimental.constrained.fadd.f64(double %x, double %root, metadata !"round.tonearest", metadata !"fpexcept.strict")
  %single = call float @llvm.experimental.constrained.fptrunc.f32.f64(double %x, metadata !"round.tonearest", metadata !"fpexcept.strict")
  %whole = call i8 @llvm.experimental.constrained.fptosi.i8.f32(float %single, metadata !"fpexcept.strict")
  %less = call i1 @llvm.experimental.constrained.fcmps.f64(double %x, double %y, metadata !"olt", metadata !"fpexcept.strict")
  %a = bitcast double %sum to i64
  %b = sext i8 %whole to i32
  %c = zext i1 %less to i32
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, i32 %b, i32 %c) strictfp
  ret void
}

define i32 @main() {
  call void @kinds(<2 x double> <double 1.5, double -7.25>, i64 -12345)
  ret i32 0
}
