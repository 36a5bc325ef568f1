; Constants whose folding could depend on the host: NaNs, signed zeros, subnormals, ties and conversions out of range.
; flags: -mtriple=mipsel

define void @invalid(ptr %p) {
  %v0 = fdiv double 0.0, 0.0
  store volatile double %v0, ptr %p
  %v1 = fsub float 0x7FF0000000000000, 0x7FF0000000000000
  store volatile float %v1, ptr %p
  %v2 = fadd double 0x7FF4000000000001, 0xFFF8000000000002
  store volatile double %v2, ptr %p
  %v3 = frem double 1.0, 0.0
  store volatile double %v3, ptr %p
  %v4 = call double @llvm.sqrt.f64(double -1.0)
  store volatile double %v4, ptr %p
  %v5 = fptrunc double 0xFFF4000000000001 to float
  store volatile float %v5, ptr %p
  %v6 = call double @llvm.minnum.f64(double -0.0, double 0.0)
  store volatile double %v6, ptr %p
  ret void
}

define void @rounding(ptr %p) {
  %v0 = fmul double 0x0000000000000003, 0.5
  store volatile double %v0, ptr %p
  %v1 = fdiv float 1.0, 3.0
  store volatile float %v1, ptr %p
  %v2 = call double @llvm.fma.f64(double 0.1, double 10.0, double -1.0)
  store volatile double %v2, ptr %p
  %v3 = frem double 1.0e300, 0.7
  store volatile double %v3, ptr %p
  %v4 = fptrunc double 0x3FF0020000000001 to half
  store volatile half %v4, ptr %p
  %v5 = fdiv fp128 0xL00000000000000003FFF000000000000, 0xL00000000000000004000800000000000
  store volatile fp128 %v5, ptr %p
  %v6 = uitofp i64 -549755813889 to float
  store volatile float %v6, ptr %p
  ret void
}

define void @conversions(ptr %p) {
  %v0 = fptosi double 1.0e30 to i32
  store volatile i32 %v0, ptr %p
  %v1 = fptoui double 1.8e19 to i64
  store volatile i64 %v1, ptr %p
  %v2 = fptoui float -2.0 to i64
  store volatile i64 %v2, ptr %p
  %v3 = fptosi float 0x7FF8000000000000 to i32
  store volatile i32 %v3, ptr %p
  %v4 = sitofp i64 9007199254740993 to double
  store volatile double %v4, ptr %p
  ret void
}
