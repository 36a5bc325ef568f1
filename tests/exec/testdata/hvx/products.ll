; The intrinsics that give both halves of the products of words.
; targets: hvx

@format = constant [7 x i8] c"%x %x\0A\00"

declare i32 @printf(ptr, ...)

define void @show({<32 x i32>, <32 x i32>} %parts) noinline {
  %first = extractvalue {<32 x i32>, <32 x i32>} %parts, 0
  %second = extractvalue {<32 x i32>, <32 x i32>} %parts, 1
  %a = call i32 @llvm.vector.reduce.add.v32i32(<32 x i32> %first)
  %b = call i32 @llvm.vector.reduce.xor.v32i32(<32 x i32> %second)
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b)
  ret void
}

define void @products(<32 x i32> %x, <32 x i32> %y) noinline {
  %signed = call {<32 x i32>, <32 x i32>} @llvm.hexagon.V6.vmpyss.parts.128B(<32 x i32> %x, <32 x i32> %y)
  call void @show({<32 x i32>, <32 x i32>} %signed)
  %unsigned = call {<32 x i32>, <32 x i32>} @llvm.hexagon.V6.vmpyuu.parts.128B(<32 x i32> %x, <32 x i32> %y)
  call void @show({<32 x i32>, <32 x i32>} %unsigned)
  %mixed = call {<32 x i32>, <32 x i32>} @llvm.hexagon.V6.vmpyus.parts.128B(<32 x i32> %x, <32 x i32> %y)
  call void @show({<32 x i32>, <32 x i32>} %mixed)
  ret void
}

define i32 @main() {
  %steps = call <32 x i32> @llvm.stepvector.v32i32()
  %x = mul <32 x i32> %steps, splat (i32 -1640531535)
  %y = mul <32 x i32> %x, splat (i32 40503)
  call void @products(<32 x i32> %x, <32 x i32> %y)
  ret i32 0
}
