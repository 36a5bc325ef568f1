source_filename = "everything.c"
target triple = "mipsel-unknown-linux-gnu"
module asm ".globl marker"

%pair = type { i8, i32 }
$shared = comdat any

@text = private unnamed_addr constant [3 x i8] c"a\0A\00", align 1
@table = internal global [2 x ptr] [ptr @text, ptr getelementptr inbounds (i8, ptr @text, i32 2)], section ".data.x"
@packed = weak_odr hidden global <{ i8, half }> <{ i8 -1, half 1.5 }>, comdat($shared)
@local = thread_local(initialexec) global fp128 0xL00000000000000003FFF000000000000
@other = alias i8, ptr @text

declare i32 @personality(...)
declare void @sink(ptr byval(%pair) align 4, ...) #0

define i32 @arithmetic(i32 signext %x, float %y) #0 !dbg !3 {
entry:
  %sum = add nuw nsw i32 %x, 1, !dbg !4
    #dbg_value(i32 %sum, !5, !DIExpression(DW_OP_stack_value), !4)
  %wide = sext i32 %sum to i128
  %root = tail call fast float @llvm.sqrt.f32(float %y)
  %less = fcmp olt float %root, 0x3FB99999A0000000
  %chosen = select i1 %less, i32 %sum, i32 -7
  switch i32 %chosen, label %exit [
    i32 1, label %"two words"
  ], !prof !6

"two words":
  %lanes = insertelement <2 x i32> splat (i32 3), i32 %x, i32 0
  %mixed = shufflevector <2 x i32> %lanes, <2 x i32> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %lane = extractelement <3 x i32> %mixed, i32 2
  indirectbr ptr blockaddress(@arithmetic, %exit), [label %exit]

exit:
  %result = phi i32 [ 0, %entry ], [ %lane, %"two words" ]
  ret i32 %result
}

define void @memory(ptr %0) personality ptr @personality {
  %2 = alloca %pair, align 8
  %3 = getelementptr inbounds %pair, ptr %2, i32 0, i32 1
  %4 = load atomic volatile i32, ptr %3 syncscope("singlethread") acquire, align 4
  %5 = cmpxchg weak ptr %0, i32 %4, i32 1 seq_cst monotonic
  %6 = extractvalue { i32, i1 } %5, 0
  %7 = atomicrmw umax ptr %0, i32 %6 release
  fence acq_rel
  %8 = call i32 asm sideeffect "move $0, $1", "=r,r,~{memory}"(i32 %7)
  invoke void (ptr, ...) @sink(ptr byval(%pair) align 4 %2, i32 %8) [ "tag"(i32 1) ] to label %9 unwind label %10

9:
  ret void

10:
  %11 = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %11
}

attributes #0 = { nounwind memory(read, argmem: none) "target-cpu"="mips32r2" }

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "everything.c", directory: "/src")
!3 = distinct !DISubprogram(name: "arithmetic", file: !2, line: 3, scopeLine: 4, unit: !1)
!4 = !DILocation(line: 5, column: 9, scope: !3)
!5 = !DILocalVariable(name: "sum", scope: !3)
!6 = !{!"branch_weights", i32 9, i32 1}
