; Float operations that are expanded inline, on every pair of some edge values.
; targets: mipsel mips hexagon mips32 mips32r6 msa
; oracle: lli

@format = constant [6 x i8] c"%llx\0A\00"
@edges = constant [10 x double] [double 0.0, double -0.0, double 1.5, double -200.75, double 3.0e9, double -1.0e30, double 0x1,
                                 double 0x7FF0000000000000, double 0xFFF0000000000000, double 0x7FF8000000000000]

declare i32 @printf(ptr, ...)

define void @show(i64 %x) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i64 %x)
  ret void
}

; Payloads differ between processors, so every NaN prints alike.
define void @show_float(double %x) noinline {
  %nan = fcmp uno double %x, %x
  %bits = bitcast double %x to i64
  %shown = select i1 %nan, i64 77, i64 %bits
  call void @show(i64 %shown)
  ret void
}

define void @unary(double %x) noinline {
  %single = fptrunc double %x to float
  %byte = call i8 @llvm.fptosi.sat.i8.f32(float %single)
  %word = call i32 @llvm.fptoui.sat.i32.f64(double %x)
  %odd = call i40 @llvm.fptosi.sat.i40.f64(double %x)
  %a = sext i8 %byte to i64
  %b = sext i40 %odd to i64
  call void @show(i64 %a)
  call void @show(i64 %b)
  %back = uitofp i32 %word to float
  %c = fpext float %back to double
  call void @show_float(double %c)
  %tiny_or_negative = call i1 @llvm.is.fpclass.f64(double %x, i32 188)
  %not_finite = call i1 @llvm.is.fpclass.f32(float %single, i32 519)
  %d = select i1 %tiny_or_negative, i64 1, i64 0
  %e = select i1 %not_finite, i64 2, i64 0
  %classes = or i64 %d, %e
  call void @show(i64 %classes)
  %canonical = call double @llvm.canonicalize.f64(double %x)
  call void @show_float(double %canonical)
  ret void
}

define void @binary(double %x, double %y) noinline {
  %minimum = call double @llvm.minimum.f64(double %x, double %y)
  call void @show_float(double %minimum)
  %maximum = call double @llvm.maximumnum.f64(double %x, double %y)
  call void @show_float(double %maximum)
  %differs = fcmp one double %x, %y
  %same = fcmp ueq double %x, %y
  %not_above = fcmp ule double %x, %y
  %a = select i1 %differs, i64 1, i64 0
  %b = select i1 %same, i64 2, i64 %a
  %c = select i1 %not_above, i64 4, i64 0
  %relations = or i64 %b, %c
  call void @show(i64 %relations)
  ret void
}

define i32 @main() {
entry:
  br label %pair

pair:
  %n = phi i32 [0, %entry], [%next, %pair]
  %i = udiv i32 %n, 10
  %j = urem i32 %n, 10
  %first = getelementptr double, ptr @edges, i32 %i
  %second = getelementptr double, ptr @edges, i32 %j
  %x = load double, ptr %first
  %y = load double, ptr %second
  call void @unary(double %y)
  call void @binary(double %x, double %y)
  %next = add i32 %n, 1
  %done = icmp eq i32 %next, 100
  br i1 %done, label %exit, label %pair

exit:
  ret i32 0
}
