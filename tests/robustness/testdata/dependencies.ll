; Functions whose code depends on text outside them: types, globals, declarations, attributes and metadata.
; flags: -mtriple=mipsel

%inner = type { i8, i32 }
%outer = type { i16, %inner, [3 x i64] }
$shared = comdat any

@number = internal constant i32 7, align 4
@small = dso_local global i16 3, align 2
@pointer = private constant ptr @number
@table = constant [2 x ptr] [ptr @pointer, ptr getelementptr (i8, ptr @small, i32 2)]
@record = weak global %outer zeroinitializer, align 8, comdat($shared)
@counter = internal thread_local global i32 0
@other = hidden alias i32, ptr @small
@labels = private constant [1 x ptr] [ptr blockaddress(@jump, %target)]

declare signext i8 @callee(i8 signext, ptr byval(%inner) align 4) #1
declare void @stop() #2
declare i32 @personality(...)

define i32 @follow() #0 {
  %first = load ptr, ptr @table
  %second = load ptr, ptr %first
  %third = load i32, ptr %second
  %aliased = load i32, ptr @other
  %sum = add i32 %third, %aliased
  ret i32 %sum
}

define internal i32 @field(i32 %index) #0 {
  %at = getelementptr %outer, ptr @record, i32 %index, i32 1, i32 1
  %value = load i32, ptr %at, !range !7
  %low = and i32 %value, 255
  %address = call ptr @llvm.threadlocal.address.p0(ptr @counter)
  store i32 %low, ptr %address
  ret i32 %low
}

define zeroext i8 @caller(i8 zeroext %x) #1 !dbg !3 {
entry:
  %slot = alloca %inner, align 4
  %got = call i8 @callee(i8 %x, ptr byval(%inner) align 4 %slot), !dbg !4
    #dbg_value(i8 %got, !5, !DIExpression(), !4)
  %zero = icmp eq i8 %got, 0
  br i1 %zero, label %rare, label %usual, !prof !6
rare:
  call void @stop()
  ret i8 1
usual:
  %ignored = tail call i32 @field(i32 2), !dbg !4
  ret i8 %got
}

define void @jump(ptr %to) {
  indirectbr ptr %to, [label %target, label %exit]
target:
  store volatile i16 1, ptr @small
  br label %exit
exit:
  ret void
}

define void @catcher() personality ptr @personality {
  invoke void @jump(ptr null) to label %fine unwind label %caught
fine:
  ret void
caught:
  %exception = landingpad { ptr, i32 } cleanup catch ptr @number
  resume { ptr, i32 } %exception
}

attributes #0 = { nounwind }
attributes #1 = { uwtable "frame-pointer"="all" }
attributes #2 = { cold }

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0, !8}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "dependencies.c", directory: "/src")
!3 = distinct !DISubprogram(name: "caller", file: !2, line: 3, scopeLine: 4, unit: !1)
!4 = !DILocation(line: 5, column: 9, scope: !3)
!5 = !DILocalVariable(name: "got", scope: !3)
!6 = !{!"branch_weights", i32 1, i32 64}
!7 = !{i32 0, i32 64}
!8 = !{i32 2, !"Debug Info Version", i32 3}
