; A predicated division is not seen by the pass that makes loops of wide ones, and no routine takes 128 bits.
; targets: hexagon
; prints: 6e0a4347432e3d98

@format = private constant [6 x i8] c"%llx\0A\00"
@dividend = global i128 -1442304682926340989160139421850
@divisor = global i128 137133533575
declare i32 @printf(ptr, ...)

define i32 @main() {
  %x = load volatile <1 x i128>, ptr @dividend
  %y = load volatile <1 x i128>, ptr @divisor
  %quotient = call <1 x i128> @llvm.vp.sdiv(<1 x i128> %x, <1 x i128> %y, <1 x i1> splat (i1 true), i32 1)
  %lane = extractelement <1 x i128> %quotient, i32 0
  %low = trunc i128 %lane to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %low)
  ret i32 0
}
