; half and bfloat: arithmetic, comparisons, conversions, memory and vectors.
; with: lib/small_floats.c
; prints: add 4200 4040
; prints: round 6800 4380
; prints: convert 3555 c500 fffffffb 3eab
; prints: compare 1 0 1
; prints: sign fe01 c000
; prints: lanes 3c00 4400 4880 7c00

@add = constant [11 x i8] c"add %x %x\0A\00"
@round = constant [13 x i8] c"round %x %x\0A\00"
@convert = constant [21 x i8] c"convert %x %x %x %x\0A\00"
@compare = constant [18 x i8] c"compare %d %d %d\0A\00"
@sign = constant [12 x i8] c"sign %x %x\0A\00"
@lanes = constant [19 x i8] c"lanes %x %x %x %x\0A\00"
@numbers = global <4 x half> <half 1.0, half 2.0, half 3.0, half 256.0>

declare i32 @printf(ptr, ...)

define i32 @bits(half %x) noinline {
  %narrow = bitcast half %x to i16
  %wide = zext i16 %narrow to i32
  ret i32 %wide
}

define i32 @brain_bits(bfloat %x) noinline {
  %narrow = bitcast bfloat %x to i16
  %wide = zext i16 %narrow to i32
  ret i32 %wide
}

; Each sum is rounded on its own, so adding 1 twice to a large number changes nothing.
define void @sums(ptr %format, half %a, half %b, bfloat %c, bfloat %d) noinline {
  %ab = fadd half %a, %b
  %abb = fadd half %ab, %b
  %cd = fadd bfloat %c, %d
  %cdd = fadd bfloat %cd, %d
  %x = call i32 @bits(half %abb)
  %y = call i32 @brain_bits(bfloat %cdd)
  call i32 (ptr, ...) @printf(ptr %format, i32 %x, i32 %y)
  ret void
}

define void @conversions(double %third, i8 %n) noinline {
  %a = fptrunc double %third to half
  %b = sitofp i8 %n to half
  %c = fptosi half %b to i32
  %single = fptrunc double %third to float
  %d = fptrunc float %single to bfloat
  %x = call i32 @bits(half %a)
  %y = call i32 @bits(half %b)
  %z = call i32 @brain_bits(bfloat %d)
  call i32 (ptr, ...) @printf(ptr @convert, i32 %x, i32 %y, i32 %c, i32 %z)
  ret void
}

define void @signs(half %two, half %nan, bfloat %one) noinline {
  %less = fcmp ult half %two, %nan
  %equal = fcmp oeq half %nan, %nan
  %positive = fcmp ogt bfloat %one, 0.0
  %a = zext i1 %less to i32
  %b = zext i1 %equal to i32
  %c = zext i1 %positive to i32
  call i32 (ptr, ...) @printf(ptr @compare, i32 %a, i32 %b, i32 %c)
  %negated = fneg half %nan
  %copied = call half @llvm.copysign.f16(half %two, half %negated)
  %x = call i32 @bits(half %negated)
  %y = call i32 @bits(half %copied)
  call i32 (ptr, ...) @printf(ptr @sign, i32 %x, i32 %y)
  ret void
}

define void @squares() noinline {
  %v = load <4 x half>, ptr @numbers
  %squared = fmul <4 x half> %v, %v
  %narrow = bitcast <4 x half> %squared to <4 x i16>
  %wide = zext <4 x i16> %narrow to <4 x i32>
  %a = extractelement <4 x i32> %wide, i32 0
  %b = extractelement <4 x i32> %wide, i32 1
  %c = extractelement <4 x i32> %wide, i32 2
  %d = extractelement <4 x i32> %wide, i32 3
  call i32 (ptr, ...) @printf(ptr @lanes, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

define i32 @main() {
  call void @sums(ptr @add, half 1.0, half 1.0, bfloat 1.0, bfloat 1.0)
  call void @sums(ptr @round, half 2048.0, half 1.0, bfloat 256.0, bfloat 1.0)
  call void @conversions(double 0x3FD5555555555555, i8 -5)
  call void @signs(half 2.0, half 0xH7E01, bfloat 1.0)
  call void @squares()
  ret i32 0
}
