; Constrained operations keep their place among changes of the rounding mode, even when their operands are the same.
; targets: mipsel mips
; prints: 3eaaaaab 3eaaaaaa 3eaaaaab

@format = constant [10 x i8] c"%x %x %x\0A\00"

declare i32 @printf(ptr, ...)

define void @thirds(float %x, float %y) noinline strictfp {
  %nearest = call float @llvm.experimental.constrained.fdiv.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void @llvm.set.rounding(i32 0) strictfp
  %truncated = call float @llvm.experimental.constrained.fdiv.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void @llvm.set.rounding(i32 2) strictfp
  %raised = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  call void @llvm.set.rounding(i32 1) strictfp
  %a = bitcast float %nearest to i32
  %b = bitcast float %truncated to i32
  %c = bitcast float %raised to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c) strictfp
  ret void
}

define i32 @main() {
  call void @thirds(float 1.0, float 3.0)
  ret i32 0
}
