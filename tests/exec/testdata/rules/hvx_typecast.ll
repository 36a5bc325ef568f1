; A predicate over words, read as one over bytes, holds for all four bytes of each word.
; targets: hvx
; prints: 1010101 2020202

@format = private constant [7 x i8] c"%x %x\0A\00"
@words = global <32 x i32> zeroinitializer, align 128
declare i32 @printf(ptr, ...)

define i32 @main() {
  store volatile i32 5, ptr @words
  %words = load volatile <32 x i32>, ptr @words
  %positive = icmp sgt <32 x i32> %words, zeroinitializer
  %per_byte = call <128 x i1> @llvm.hexagon.V6.pred.typecast.128B.v128i1.v32i1(<32 x i1> %positive)
  %bytes = select <128 x i1> %per_byte, <128 x i8> splat (i8 1), <128 x i8> splat (i8 2)
  store volatile <128 x i8> %bytes, ptr @words
  %first = load volatile i32, ptr @words
  %second = load volatile i32, ptr getelementptr (i32, ptr @words, i32 1)
  call i32 (ptr, ...) @printf(ptr @format, i32 %first, i32 %second)
  ret i32 0
}
