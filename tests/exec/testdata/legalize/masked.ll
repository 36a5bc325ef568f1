; Masked and vector-predicated operations. A lane that is switched off has an address or a divisor that would trap.
; prints: 10 -2 12 -4
; prints: 17 -2 17 -4
; prints: 10 11 0 0
; prints: 10 13 16 0
; prints: 10 -2 11 -4
; prints: 10 0 12 0
; prints: 1 11 3 13
; prints: 14 15 16 7
; prints: 5 6 3 13
; prints: 21 11 22 13
; prints: 31 33 22 13

@format = constant [13 x i8] c"%d %d %d %d\0A\00"
@numbers = global [8 x i32] [i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17]

declare i32 @printf(ptr, ...)

define void @show(<4 x i32> %v) noinline {
  %a = extractelement <4 x i32> %v, i32 0
  %b = extractelement <4 x i32> %v, i32 1
  %c = extractelement <4 x i32> %v, i32 2
  %d = extractelement <4 x i32> %v, i32 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

define void @show_memory(ptr %p) noinline {
  %v = load <4 x i32>, ptr %p, align 4
  call void @show(<4 x i32> %v)
  ret void
}

define void @loads(<4 x i1> %even, <4 x ptr> %addresses, <4 x i32> %fill, i32 %two) noinline {
  %masked = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 @numbers, <4 x i1> %even, <4 x i32> %fill)
  call void @show(<4 x i32> %masked)
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %addresses, <4 x i1> %even, <4 x i32> %fill)
  call void @show(<4 x i32> %gathered)
  %short = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr align 4 @numbers, <4 x i1> splat (i1 true), i32 %two)
  %padded = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> splat (i1 true), <4 x i32> %short, <4 x i32> zeroinitializer, i32 %two)
  call void @show(<4 x i32> %padded)
  %strided = call <4 x i32> @llvm.experimental.vp.strided.load.v4i32.p0.i32(ptr align 4 @numbers, i32 12, <4 x i1> splat (i1 true), i32 3)
  %three = insertelement <4 x i32> %strided, i32 0, i32 3
  call void @show(<4 x i32> %three)
  %expanded = call <4 x i32> @llvm.masked.expandload.v4i32(ptr align 4 @numbers, <4 x i1> %even, <4 x i32> %fill)
  call void @show(<4 x i32> %expanded)
  %divisors = zext <4 x i1> %even to <4 x i32>
  %quotients = call <4 x i32> @llvm.vp.sdiv.v4i32(<4 x i32> %masked, <4 x i32> %divisors, <4 x i1> %even, i32 4)
  %defined = select <4 x i1> %even, <4 x i32> %quotients, <4 x i32> zeroinitializer
  call void @show(<4 x i32> %defined)
  ret void
}

define void @stores(<4 x i1> %even, <4 x ptr> %addresses, i32 %two) noinline {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr align 4 @numbers, <4 x i1> %even)
  call void @show_memory(ptr @numbers)
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> <i32 5, i32 6, i32 7, i32 8>, <4 x ptr> align 4 %addresses, <4 x i1> %even)
  call void @show_memory(ptr getelementptr (i32, ptr @numbers, i32 4))
  call void @llvm.vp.store.v4i32.p0(<4 x i32> <i32 5, i32 6, i32 7, i32 8>, ptr align 4 @numbers, <4 x i1> splat (i1 true), i32 %two)
  call void @show_memory(ptr @numbers)
  store i32 11, ptr getelementptr (i32, ptr @numbers, i32 1)
  call void @llvm.experimental.vp.strided.store.v4i32.p0.i32(<4 x i32> <i32 21, i32 22, i32 23, i32 24>, ptr align 4 @numbers, i32 8, <4 x i1> splat (i1 true), i32 %two)
  call void @show_memory(ptr @numbers)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> <i32 31, i32 32, i32 33, i32 34>, ptr align 4 @numbers, <4 x i1> %even)
  call void @show_memory(ptr @numbers)
  ret void
}

define i32 @main() {
  %last = getelementptr i32, ptr @numbers, i32 7
  %first = insertelement <4 x ptr> zeroinitializer, ptr %last, i32 0
  %addresses = insertelement <4 x ptr> %first, ptr %last, i32 2
  call void @loads(<4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x ptr> %addresses, <4 x i32> <i32 -1, i32 -2, i32 -3, i32 -4>, i32 2)
  call void @stores(<4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x ptr> %addresses, i32 2)
  ret i32 0
}
