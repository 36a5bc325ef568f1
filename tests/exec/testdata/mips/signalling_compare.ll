; A signalling comparison raises the invalid exception for a quiet NaN, and a quiet one does not.
; targets: mips32r6 msa
; prints: quiet 0 0
; prints: signalling 0 64
; prints: signalling 1 0
; prints: signalling 0 64

@quiet = constant [13 x i8] c"quiet %d %d\0A\00"
@signalling = constant [18 x i8] c"signalling %d %d\0A\00"

declare i32 @printf(ptr, ...)

define void @report(ptr %format, i1 %holds) noinline strictfp {
  %status = call i32 asm sideeffect "cfc1 $0, $$31", "=r"() strictfp
  %others = and i32 %status, -125
  call void asm sideeffect "ctc1 $0, $$31", "r"(i32 %others) strictfp
  %flags = and i32 %status, 124
  %truth = zext i1 %holds to i32
  call i32 (ptr, ...) @printf(ptr %format, i32 %truth, i32 %flags) strictfp
  ret void
}

define void @compare(double %nan, double %one, <2 x float> %mixed) noinline strictfp {
  %a = call i1 @llvm.experimental.constrained.fcmp.f64(double %nan, double %one, metadata !"olt", metadata !"fpexcept.strict") strictfp
  call void @report(ptr @quiet, i1 %a) strictfp
  %b = call i1 @llvm.experimental.constrained.fcmps.f64(double %nan, double %one, metadata !"olt", metadata !"fpexcept.strict") strictfp
  call void @report(ptr @signalling, i1 %b) strictfp
  %c = call i1 @llvm.experimental.constrained.fcmps.f64(double %one, double %one, metadata !"ole", metadata !"fpexcept.strict") strictfp
  call void @report(ptr @signalling, i1 %c) strictfp
  %d = call <2 x i1> @llvm.experimental.constrained.fcmps.v2f32(<2 x float> %mixed, <2 x float> zeroinitializer,
                                                                metadata !"olt", metadata !"fpexcept.strict") strictfp
  %first = extractelement <2 x i1> %d, i32 0
  call void @report(ptr @signalling, i1 %first) strictfp
  ret void
}

define i32 @main() strictfp {
  call void @compare(double 0x7FF8000000000000, double 1.0, <2 x float> <float 1.0, float 0x7FF8000000000000>) strictfp
  ret i32 0
}
