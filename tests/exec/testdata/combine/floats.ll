; Float rewrites keep every bit: the sign of a zero, and the sign that fneg, fabs and copysign give a NaN.
; oracle: lli
; rule: float-reciprocal

@format = private constant [6 x i8] c"%llx\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %x) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i64 %x)
  ret void
}

define void @show_double(double %x) noinline {
  %bits = bitcast double %x to i64
  call void @show(i64 %bits)
  ret void
}

define void @arithmetic(double %x, double %y) noinline {
  %add_minus_zero = fadd double %x, -0.0
  call void @show_double(double %add_minus_zero)
  %add_zero = fadd double %x, 0.0
  call void @show_double(double %add_zero)
  %sub_zero = fsub double %x, 0.0
  call void @show_double(double %sub_zero)
  %times_one = fmul double %x, 1.0
  call void @show_double(double %times_one)
  %fifth = call double @llvm.powi.f64.i32(double %y, i32 5)
  call void @show_double(double %fifth)
  %inverse = call double @llvm.powi.f64.i32(double %y, i32 -6)
  call void @show_double(double %inverse)
  %twice = fmul double %x, 2.0
  call void @show_double(double %twice)
  %quarter = fdiv double %x, 4.0
  call void @show_double(double %quarter)
  %third = fdiv double %x, 3.0
  call void @show_double(double %third)
  %minus = fneg double %x
  %minus_y = fneg double %y
  %add_negated = fadd double %y, %minus
  call void @show_double(double %add_negated)
  %sub_negated = fsub double %y, %minus
  call void @show_double(double %sub_negated)
  %both_negated = fmul double %minus, %minus_y
  call void @show_double(double %both_negated)
  %single = fptrunc double %x to float
  %wide = fpext float %single to double
  %again = fptrunc double %wide to float
  %round_trip = fpext float %again to double
  call void @show_double(double %round_trip)
  %bits = bitcast double %x to i64
  %word = trunc i64 %bits to i32
  %half = lshr i32 %word, 1
  %positive = uitofp i32 %half to double
  call void @show_double(double %positive)
  %signed = sext i32 %word to i64
  %from_signed = sitofp i64 %signed to double
  call void @show_double(double %from_signed)
  %unsigned = zext i32 %word to i64
  %from_unsigned = sitofp i64 %unsigned to double
  call void @show_double(double %from_unsigned)
  ret void
}

define void @signs(double %x) noinline {
  %minus = fneg double %x
  call void @show_double(double %minus)
  %magnitude = call double @llvm.fabs.f64(double %minus)
  call void @show_double(double %magnitude)
  %negative = call double @llvm.copysign.f64(double %minus, double -1.0)
  call void @show_double(double %negative)
  %positive = call double @llvm.copysign.f64(double %x, double 1.0)
  call void @show_double(double %positive)
  %borrowed = call double @llvm.copysign.f64(double 2.0, double %minus)
  call void @show_double(double %borrowed)
  %constant = fneg double 0x7FF8000000000001
  call void @show_double(double %constant)
  ret void
}

define void @through_memory(ptr %slot, i64 %bits) noinline {
  %as_double = bitcast i64 %bits to double
  store double %as_double, ptr %slot
  call void @signs(double %as_double)
  %read = load double, ptr %slot
  %read_bits = bitcast double %read to i64
  call void @show(i64 %read_bits)
  store double -0.0, ptr %slot
  %zero = load volatile i64, ptr %slot
  call void @show(i64 %zero)
  ret void
}

define float @contracted(float %x, float %y) noinline {
  %product = fmul contract float %x, %y
  %sum = fadd contract float %product, %x
  ret float %sum
}

define i32 @main() {
  %slot = alloca double, align 8
  call void @arithmetic(double -0.0, double 0.0)
  call void @arithmetic(double 0.0, double -0.0)
  call void @arithmetic(double 0x3FF12345FEDCBA98, double -7.5)
  call void @signs(double -0.0)
  call void @signs(double 0x7FF8000000000005)
  call void @through_memory(ptr %slot, i64 -2251799813685241)
  %exact = call float @contracted(float 1.5, float 4.0)
  %widened = fpext float %exact to double
  call void @show_double(double %widened)
  ret i32 0
}
