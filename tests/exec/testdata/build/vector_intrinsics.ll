; The intrinsics that rearrange lanes, make masks or search them.
; prints: 4 3 2 1
; prints: 4 10 20 30
; prints: 4 10 20 30
; prints: 3 30 4 40
; prints: 10 20 30 40
; prints: 10 1 2 20
; prints: 10 20 30 40
; prints: 4 40 6 60
; prints: 0 1 2 3
; prints: 1 1 0 0
; prints: 20 40 1 40
; prints: 10 2 30 40
; prints: 3 2 1 0
; prints: 3 10 20 30
; prints: 3 6 5 12
; prints: 120 20 1 20
; prints: 1 20 2 40

@format = private constant [13 x i8] c"%d %d %d %d\0A\00"
declare i32 @printf(ptr, ...)

define void @show(<4 x i32> %v) noinline {
  %a = extractelement <4 x i32> %v, i32 0
  %b = extractelement <4 x i32> %v, i32 1
  %c = extractelement <4 x i32> %v, i32 2
  %d = extractelement <4 x i32> %v, i32 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

define void @run(<4 x i32> %x, <4 x i32> %y, <4 x i1> %mask, i32 %three) noinline {
  %buffer = alloca <4 x i32>
  %reverse = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %x)
  call void @show(<4 x i32> %reverse)
  %spliced = call <4 x i32> @llvm.vector.splice.v4i32(<4 x i32> %x, <4 x i32> %y, i32 -1)
  call void @show(<4 x i32> %spliced)
  %slid = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %x, <4 x i32> %y, i32 %three)
  call void @show(<4 x i32> %slid)
  %woven = call <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32> %x, <4 x i32> %y)
  %upper = call <4 x i32> @llvm.vector.extract.v4i32.v8i32(<8 x i32> %woven, i64 4)
  call void @show(<4 x i32> %upper)
  %apart = call {<4 x i32>, <4 x i32>} @llvm.vector.deinterleave2.v8i32(<8 x i32> %woven)
  %odd = extractvalue {<4 x i32>, <4 x i32>} %apart, 1
  call void @show(<4 x i32> %odd)
  %triples = call <12 x i32> @llvm.vector.interleave3.v12i32(<4 x i32> %x, <4 x i32> %y, <4 x i32> %x)
  %start = shufflevector <12 x i32> %triples, <12 x i32> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  call void @show(<4 x i32> %start)
  %dealt = call {<4 x i32>, <4 x i32>, <4 x i32>} @llvm.vector.deinterleave3.v12i32(<12 x i32> %triples)
  %middle = extractvalue {<4 x i32>, <4 x i32>, <4 x i32>} %dealt, 1
  call void @show(<4 x i32> %middle)
  %partial = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v8i32(<4 x i32> zeroinitializer, <8 x i32> %woven)
  call void @show(<4 x i32> %partial)
  %steps = call <4 x i32> @llvm.stepvector.v4i32()
  call void @show(<4 x i32> %steps)
  %active = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 1, i32 %three)
  %lanes = zext <4 x i1> %active to <4 x i32>
  call void @show(<4 x i32> %lanes)
  %three_lanes = shufflevector <4 x i32> %x, <4 x i32> %y, <3 x i32> <i32 7, i32 0, i32 5>
  %regrown = shufflevector <3 x i32> %three_lanes, <3 x i32> %three_lanes, <4 x i32> <i32 2, i32 3, i32 1, i32 0>
  call void @show(<4 x i32> %regrown)
  %merged = call <4 x i32> @llvm.vp.merge.v4i32(<4 x i1> %mask, <4 x i32> %x, <4 x i32> %y, i32 %three)
  call void @show(<4 x i32> %merged)
  %back = call <4 x i32> @llvm.experimental.vp.reverse.v4i32(<4 x i32> %x, <4 x i1> splat (i1 true), i32 %three)
  %back3 = insertelement <4 x i32> %back, i32 0, i32 3
  call void @show(<4 x i32> %back3)
  %joined = call <4 x i32> @llvm.experimental.vp.splice.v4i32(<4 x i32> %x, <4 x i32> %y, i32 -1, <4 x i1> splat (i1 true), i32 %three, i32 4)
  call void @show(<4 x i32> %joined)
  %carryless = call <4 x i32> @llvm.clmul.v4i32(<4 x i32> %x, <4 x i32> splat (i32 3))
  call void @show(<4 x i32> %carryless)
  %sum = call i32 @llvm.vp.reduce.add.v4i32(i32 100, <4 x i32> %y, <4 x i1> %mask, i32 %three)
  %least = call i32 @llvm.vp.reduce.smin.v4i32(i32 100, <4 x i32> %y, <4 x i1> %mask, i32 4)
  %first = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %mask, i1 false)
  %last = call i32 @llvm.experimental.vector.extract.last.active.v4i32(<4 x i32> %y, <4 x i1> %active, i32 0)
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum, i32 %least, i32 %first, i32 %last)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %y, ptr %buffer, <4 x i1> %mask)
  %lower = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 0, i32 0, i32 1, i32 1>
  %expanded = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %buffer, <4 x i1> %mask, <4 x i32> %lower)
  call void @show(<4 x i32> %expanded)
  ret void
}

define i32 @main() {
  call void @run(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 10, i32 20, i32 30, i32 40>, <4 x i1> <i1 0, i1 1, i1 0, i1 1>, i32 3)
  ret i32 0
}
