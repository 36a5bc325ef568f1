; HVX lanes that are replaced one at a time, and predicates that are constant or read with other lanes.
; targets: hvx
; oracle: lli

@format = private constant [4 x i8] c"%x\0A\00"
@bytes = global <128 x i8> splat (i8 7), align 128
@words = global <32 x i32> splat (i32 100), align 128
declare i32 @printf(ptr, ...)

define void @show() noinline {
  %bytes = load volatile <32 x i32>, ptr @bytes
  %words = load volatile <32 x i32>, ptr @words
  %mixed = mul <32 x i32> %bytes, %words
  %sum = call i32 @llvm.vector.reduce.add.v32i32(<32 x i32> %mixed)
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  ret void
}

define void @replace(i32 %index, i8 %byte) noinline {
  %old = load <128 x i8>, ptr @bytes
  %new = insertelement <128 x i8> %old, i8 %byte, i32 %index
  store <128 x i8> %new, ptr @bytes
  ret void
}

define void @remember(i32 %rounds) noinline {
entry:
  br label %loop
loop:
  %left = phi i32 [%rounds, %entry], [%fewer, %loop]
  %seen = phi <32 x i1> [zeroinitializer, %entry], [%large, %loop]
  %words = load volatile <32 x i32>, ptr @words
  %bytes = load volatile <32 x i32>, ptr @bytes
  %picked = select <32 x i1> %seen, <32 x i32> %bytes, <32 x i32> %words
  %grown = add <32 x i32> %picked, splat (i32 3)
  store volatile <32 x i32> %grown, ptr @words
  %large = icmp ugt <32 x i32> %bytes, splat (i32 117901063)
  %fewer = sub i32 %left, 1
  %last = icmp eq i32 %fewer, 0
  br i1 %last, label %done, label %loop
done:
  ret void
}

define i32 @main() {
  call void @replace(i32 77, i8 -3)
  call void @show()
  call void @remember(i32 2)
  call void @show()
  ret i32 0
}
