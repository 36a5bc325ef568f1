; Vectors whose lanes are moved, indexed at run time, resized and stored at odd addresses.
; targets: mipsel mips hexagon msa
; oracle: lli

@format = constant [4 x i8] c"%x\0A\00"
@buffer = global [64 x i8] zeroinitializer, align 8

declare i32 @printf(ptr, ...)

define void @show(<6 x i32> %v) noinline {
entry:
  br label %lane

lane:
  %i = phi i32 [0, %entry], [%next, %lane]
  %x = extractelement <6 x i32> %v, i32 %i
  call i32 (ptr, ...) @printf(ptr @format, i32 %x)
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 6
  br i1 %done, label %exit, label %lane

exit:
  ret void
}

define void @move(<6 x i8> %bytes, <24 x i16> %halves, i32 %index) noinline {
  %inserted = insertelement <6 x i8> %bytes, i8 -77, i32 %index
  %words = sext <6 x i8> %inserted to <6 x i32>
  call void @show(<6 x i32> %words)
  %picked = shufflevector <24 x i16> %halves, <24 x i16> poison, <6 x i32> <i32 23, i32 0, i32 9, i32 17, i32 8, i32 1>
  %wide = zext <6 x i16> %picked to <6 x i32>
  call void @show(<6 x i32> %wide)
  %negative = icmp slt <6 x i8> %inserted, zeroinitializer
  %flipped = insertelement <6 x i1> %negative, i1 true, i32 0
  %packed = call <6 x i32> @llvm.experimental.vector.compress.v6i32(<6 x i32> %wide, <6 x i1> %flipped, <6 x i32> %words)
  call void @show(<6 x i32> %packed)
  %steps = call <6 x i32> @llvm.stepvector.v6i32()
  %shifted = call <6 x i32> @llvm.sshl.sat.v6i32(<6 x i32> %packed, <6 x i32> %steps)
  %order = call <6 x i32> @llvm.ucmp.v6i32.v6i32(<6 x i32> %shifted, <6 x i32> %wide)
  call void @show(<6 x i32> %order)
  ret void
}

; The six bytes must not disturb their neighbours.
define void @memory(<6 x i8> %bytes, <6 x i32> %words) noinline {
  %odd = getelementptr i8, ptr @buffer, i32 1
  store volatile <6 x i32> %words, ptr getelementptr (i8, ptr @buffer, i32 7), align 1
  store volatile <6 x i8> %bytes, ptr %odd, align 1
  %kept = load volatile <6 x i32>, ptr getelementptr (i8, ptr @buffer, i32 7), align 1
  call void @show(<6 x i32> %kept)
  %narrow = trunc <6 x i32> %kept to <6 x i8>
  %loaded = load volatile <6 x i8>, ptr %odd, align 1
  %both = call {<6 x i8>, <6 x i1>} @llvm.smul.with.overflow.v6i8(<6 x i8> %loaded, <6 x i8> %narrow)
  %product = extractvalue {<6 x i8>, <6 x i1>} %both, 0
  %overflowed = extractvalue {<6 x i8>, <6 x i1>} %both, 1
  %wide = zext <6 x i8> %product to <6 x i32>
  %result = select <6 x i1> %overflowed, <6 x i32> %kept, <6 x i32> %wide
  call void @show(<6 x i32> %result)
  ret void
}

define i32 @main() {
  %steps = call <24 x i16> @llvm.stepvector.v24i16()
  %short = call <8 x i16> @llvm.stepvector.v8i16()
  %long = call <2 x i64> @llvm.stepvector.v2i64()
  %seven = extractelement <8 x i16> %short, i32 7
  %one = extractelement <2 x i64> %long, i32 1
  %scaled = mul <24 x i16> %steps, splat (i16 2999)
  %halves = insertelement <24 x i16> %scaled, i16 %seven, i64 %one
  call void @move(<6 x i8> <i8 1, i8 -2, i8 3, i8 4, i8 5, i8 -128>, <24 x i16> %halves, i32 3)
  call void @memory(<6 x i8> <i8 1, i8 -2, i8 3, i8 40, i8 5, i8 -128>, <6 x i32> <i32 305419896, i32 -2, i32 100, i32 4, i32 65541, i32 1>)
  ret i32 0
}
