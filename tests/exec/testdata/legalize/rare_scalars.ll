; prints: 5555 3fc00000 5e01 5e00 de01
; with: lib/small_floats.c
@format = constant [16 x i8] c"%x %x %x %x %x\0A\00"
declare i32 @printf(ptr, ...)

define i32 @carryless(i16 %x) noinline {
  %product = call i16 @llvm.clmul.i16(i16 %x, i16 %x)
  %wide = zext i16 %product to i32
  ret i32 %wide
}

define i32 @narrowed(double %x) noinline {
  %single = call float @llvm.fptrunc.round.f32.f64(double %x, metadata !"round.tonearest")
  %bits = bitcast float %single to i32
  ret i32 %bits
}

define i32 @brain(i64 %x) noinline {
  %real = sitofp i64 %x to bfloat
  %bits = bitcast bfloat %real to i16
  %wide = zext i16 %bits to i32
  ret i32 %wide
}

; 2^61 + 2^53 lies halfway between two bfloats; one more, which a double cannot hold, must round up.
define i32 @main() {
  %a = call i32 @carryless(i16 255)
  %b = call i32 @narrowed(double 1.5)
  %c = call i32 @brain(i64 2314850208468434945)
  %d = call i32 @brain(i64 2314850208468434944)
  %e = call i32 @brain(i64 -2314850208468434945)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
  ret i32 0
}
