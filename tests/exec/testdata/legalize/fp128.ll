; fp128 arithmetic calls the runtime. The routines here stand in for it with a double's precision, for normal numbers.
; contains: __subtf3
; prints: arithmetic 21
; prints: compare 1 0 1 0
; prints: bits c0008000 1

@arithmetic = constant [15 x i8] c"arithmetic %d\0A\00"
@compare = constant [21 x i8] c"compare %d %d %d %d\0A\00"
@bits = constant [12 x i8] c"bits %x %x\0A\00"
@nearly_three = global <{ i8, fp128 }> <{ i8 0, fp128 0xL00000000000000014000800000000000 }>

declare i32 @printf(ptr, ...)

define fp128 @__extenddftf2(double %x) {
  %bits = bitcast double %x to i64
  %magnitude = and i64 %bits, 9223372036854775807
  %wide = zext i64 %magnitude to i128
  %placed = shl i128 %wide, 60
  %bias = shl i128 15360, 112
  %biased = add i128 %placed, %bias
  %unsigned = bitcast i128 %biased to fp128
  %negated = fneg fp128 %unsigned
  %negative = icmp slt i64 %bits, 0
  %result = select i1 %negative, fp128 %negated, fp128 %unsigned
  ret fp128 %result
}

define double @__trunctfdf2(fp128 %x) {
  %magnitude = call fp128 @llvm.fabs.f128(fp128 %x)
  %biased = bitcast fp128 %magnitude to i128
  %bias = shl i128 15360, 112
  %placed = sub i128 %biased, %bias
  %wide = lshr i128 %placed, 60
  %bits = trunc i128 %wide to i64
  %unsigned = bitcast i64 %bits to double
  %negated = fneg double %unsigned
  %negative = call i1 @llvm.is.fpclass.f128(fp128 %x, i32 60)
  %result = select i1 %negative, double %negated, double %unsigned
  ret double %result
}

define fp128 @__subtf3(fp128 %x, fp128 %y) {
  %a = fptrunc fp128 %x to double
  %b = fptrunc fp128 %y to double
  %difference = fsub double %a, %b
  %result = fpext double %difference to fp128
  ret fp128 %result
}

define fp128 @__divtf3(fp128 %x, fp128 %y) {
  %a = fptrunc fp128 %x to double
  %b = fptrunc fp128 %y to double
  %quotient = fdiv double %a, %b
  %result = fpext double %quotient to fp128
  ret fp128 %result
}

define fp128 @__floatsitf(i32 %n) {
  %x = sitofp i32 %n to double
  %result = fpext double %x to fp128
  ret fp128 %result
}

define i32 @__fixtfsi(fp128 %x) {
  %a = fptrunc fp128 %x to double
  %result = fptosi double %a to i32
  ret i32 %result
}

define i32 @__unordtf2(fp128 %x, fp128 %y) {
  %a = call i1 @llvm.is.fpclass.f128(fp128 %x, i32 3)
  %b = call i1 @llvm.is.fpclass.f128(fp128 %y, i32 3)
  %either = or i1 %a, %b
  %result = zext i1 %either to i32
  ret i32 %result
}

; A positive NaN has the highest bits of all, so it gives 1 here, as it must.
define i32 @__lttf2(fp128 %x, fp128 %y) {
  %a = bitcast fp128 %x to i128
  %b = bitcast fp128 %y to i128
  %result = call i32 @llvm.scmp.i32.i128(i128 %a, i128 %b)
  ret i32 %result
}

@__netf2 = alias i32 (fp128, fp128), ptr @__lttf2

define i32 @compute(i16 %n, fp128 %minus, fp128 %divisor) noinline {
  %x = sitofp i16 %n to fp128
  %difference = fsub fp128 %x, %minus
  %quotient = fdiv fp128 %difference, %divisor
  %result = fptosi fp128 %quotient to i32
  ret i32 %result
}

define void @comparisons(fp128 %one, fp128 %more, fp128 %nan) noinline {
  %less = fcmp olt fp128 %one, %more
  %not_less = fcmp uge fp128 %one, %more
  %unordered = fcmp uge fp128 %nan, %one
  %differs = fcmp one fp128 %nan, %one
  %a = zext i1 %less to i32
  %b = zext i1 %not_less to i32
  %c = zext i1 %unordered to i32
  %d = zext i1 %differs to i32
  call i32 (ptr, ...) @printf(ptr @compare, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

define i32 @main() {
  %n = call i32 @compute(i16 -40, fp128 0xL00000000000000004000000000000000, fp128 0xL0000000000000000C000000000000000)
  call i32 (ptr, ...) @printf(ptr @arithmetic, i32 %n)
  call void @comparisons(fp128 0xL00000000000000003FFF000000000000, fp128 0xL00000000000000013FFF000000000000, fp128 0xL00000000000000007FFF800000000000)
  %x = load fp128, ptr getelementptr (i8, ptr @nearly_three, i32 1), align 1
  %negated = fneg fp128 %x
  %all = bitcast fp128 %negated to i128
  %shifted = lshr i128 %all, 96
  %high = trunc i128 %shifted to i32
  %low = trunc i128 %all to i32
  call i32 (ptr, ...) @printf(ptr @bits, i32 %high, i32 %low)
  ret i32 0
}
