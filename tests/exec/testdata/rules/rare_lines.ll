; Lines of rules whose operands the instances of patterns do not come upon.
; oracle: lli
; with: ../legalize/lib/small_floats.c

@format = private constant [4 x i8] c"%x\0A\00"
@bytes = global [8 x i8] c"\80\01\02\03\F4\05\06\07", align 8
@triple = global i96 u0x123456789abcdef011223344, align 4
declare i32 @printf(ptr, ...)

define void @show(i32 %value) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  ret void
}

define void @show_pair(i64 %value) noinline {
  %low = trunc i64 %value to i32
  %shifted = lshr i64 %value, 32
  %high = trunc i64 %shifted to i32
  call void @show(i32 %low)
  call void @show(i32 %high)
  ret void
}

define void @integers(i32 %x, i32 %y, i32 %amount) noinline {
  %even = shl i32 %x, 4
  %tagged = or disjoint i32 %even, 5
  %moved = add i32 %tagged, 30
  call void @show(i32 %moved)
  %dividend = lshr i32 %x, 1
  %divisor = lshr i32 %y, 20
  %remainder = srem i32 %dividend, %divisor
  call void @show(i32 %remainder)
  %power = shl i32 1, %amount
  %quotient = udiv i32 %x, %power
  call void @show(i32 %quotient)
  ret void
}

define void @low_bits(i32 %x, i32 %amount) noinline {
  %power = shl i32 1, %amount
  %remainder = urem i32 %x, %power
  call void @show(i32 %remainder)
  ret void
}

define void @times_one(i32 %x) noinline {
  %product = call {i32, i1} @llvm.umul.with.overflow(i32 %x, i32 1)
  %overflowed = extractvalue {i32, i1} %product, 1
  %flag = zext i1 %overflowed to i32
  call void @show(i32 %flag)
  %scaled = call i32 @llvm.umul.fix(i32 %x, i32 1, i32 4)
  call void @show(i32 %scaled)
  ret void
}

define void @twelve_bytes(i32 %bit) noinline {
  %old = load i96, ptr @triple, align 4
  %wide = zext i32 %bit to i96
  %placed = shl i96 %wide, 48
  %new = xor i96 %old, %placed
  store i96 %new, ptr @triple, align 4
  %again = load volatile i96, ptr @triple, align 4
  %shifted = lshr i96 %again, 30
  %middle = trunc i96 %shifted to i64
  call void @show_pair(i64 %middle)
  ret void
}

define void @floats(double %x, i16 %bits) noinline {
  %magnitude = call nnan double @llvm.fabs(double %x)
  %sum = fadd double %magnitude, 1.0
  %sum_bits = bitcast double %sum to i64
  call void @show_pair(i64 %sum_bits)
  %half = bitcast i16 %bits to half
  %single = fpext half %half to float
  %double = fpext float %single to double
  %double_bits = bitcast double %double to i64
  call void @show_pair(i64 %double_bits)
  ret void
}

; Each change of sign takes the double apart and joins it again.
define void @signs(double %x, double %y) noinline {
  %sum = fadd double %x, %y
  %magnitude = call double @llvm.fabs(double %sum)
  %bits = bitcast double %magnitude to i64
  call void @show_pair(i64 %bits)
  ret void
}

define void @scaled_bytes(i32 %index, i8 %value) noinline {
  %at = getelementptr [4 x i8], ptr @bytes, i32 %index
  %first = load volatile i8, ptr %at
  %signed = sext i8 %first to i32
  call void @show(i32 %signed)
  store volatile i8 %value, ptr %at
  %second = load volatile i8, ptr %at
  %unsigned = zext i8 %second to i32
  call void @show(i32 %unsigned)
  ret void
}

define i32 @main() {
  call void @integers(i32 u0x9abcdef1, i32 u0x80700000, i32 7)
  call void @low_bits(i32 u0x9abcdef1, i32 13)
  call void @times_one(i32 u0x9abcdef1)
  call void @twelve_bytes(i32 u0x9abcdef1)
  call void @floats(double -2.7, i16 u0xc249)
  call void @signs(double -2.7, double 0.1)
  call void @scaled_bytes(i32 1, i8 -3)
  ret i32 0
}
