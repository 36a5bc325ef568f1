; Reductions of vectors that are scalarized, widened and split, and fixed-point arithmetic.
; oracle: lli

@format = constant [6 x i8] c"%llx\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i64 %x) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i64 %x)
  ret void
}

define void @integers(<5 x i8> %bytes, <16 x i16> %halves, <3 x i64> %longs) noinline {
  %sum = call i8 @llvm.vector.reduce.add.v5i8(<5 x i8> %bytes)
  %least = call i8 @llvm.vector.reduce.smin.v5i8(<5 x i8> %bytes)
  %most = call i16 @llvm.vector.reduce.umax.v16i16(<16 x i16> %halves)
  %product = call i64 @llvm.vector.reduce.mul.v3i64(<3 x i64> %longs)
  %negative = icmp slt <16 x i16> %halves, zeroinitializer
  %odd = call i1 @llvm.vector.reduce.xor.v16i1(<16 x i1> %negative)
  %some = call i16 @llvm.vp.reduce.add.v16i16(i16 100, <16 x i16> %halves, <16 x i1> %negative, i32 9)
  %a = zext i8 %sum to i64
  %b = sext i8 %least to i64
  %c = zext i16 %most to i64
  %d = zext i1 %odd to i64
  %e = sext i16 %some to i64
  call void @show(i64 %a)
  call void @show(i64 %b)
  call void @show(i64 %c)
  call void @show(i64 %d)
  call void @show(i64 %e)
  call void @show(i64 %product)
  ret void
}

; The sum depends on the order of the lanes.
define void @floats(<4 x double> %v) noinline {
  %sum = call double @llvm.vector.reduce.fadd.v4f64(double 0.5, <4 x double> %v)
  %least = call double @llvm.vector.reduce.fmin.v4f64(<4 x double> %v)
  %most = call double @llvm.vector.reduce.fmaximum.v4f64(<4 x double> %v)
  %a = bitcast double %sum to i64
  %b = bitcast double %least to i64
  %c = bitcast double %most to i64
  call void @show(i64 %a)
  call void @show(i64 %b)
  call void @show(i64 %c)
  ret void
}

define void @fixed_point(i64 %x, i16 %y) noinline {
  %product = call i64 @llvm.smul.fix.i64(i64 %x, i64 -98765432101, i32 33)
  %saturated = call i16 @llvm.smul.fix.sat.i16(i16 %y, i16 %y, i32 3)
  %quotient = call i16 @llvm.sdiv.fix.i16(i16 %y, i16 700, i32 5)
  %a = sext i16 %saturated to i64
  %b = sext i16 %quotient to i64
  call void @show(i64 %product)
  call void @show(i64 %a)
  call void @show(i64 %b)
  ret void
}

define i32 @main() {
  call void @integers(<5 x i8> <i8 100, i8 -7, i8 90, i8 3, i8 -120>,
                      <16 x i16> <i16 1, i16 -2, i16 3, i16 4, i16 5, i16 -600, i16 7, i16 8, i16 9, i16 10, i16 11, i16 -12, i16 13, i16 14, i16 15, i16 16>,
                      <3 x i64> <i64 4294967297, i64 -3, i64 123456789>)
  call void @floats(<4 x double> <double 1.0e30, double 1.0, double -1.0e30, double 2.0>)
  call void @fixed_point(i64 1234567890123, i16 -1001)
  ret i32 0
}
