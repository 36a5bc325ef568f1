; Funnel shifts and overflow multiplies on odd widths, down to i2, with amounts beyond the width.
; oracle: lli

@format = private constant [27 x i8] c"%llx %llx %llx %llx %d %d\0A\00"
@inputs = global [8 x i128] [i128 0, i128 1, i128 -1, i128 2, i128 -2, i128 65537, i128 18446744078004518917, i128 -81985529216486896123]
declare i32 @printf(ptr, ...)

define void @show_all(i64 %a, i64 %b, i64 %c, i64 %d, i1 %signed, i1 %unsigned) noinline {
  %s = zext i1 %signed to i32
  %u = zext i1 %unsigned to i32
  call i32 (ptr, ...) @printf(ptr @format, i64 %a, i64 %b, i64 %c, i64 %d, i32 %s, i32 %u)
  ret void
}

define void @odd2(i128 %wx, i128 %wy, i128 %wn) noinline {
  %x = trunc i128 %wx to i2
  %y = trunc i128 %wy to i2
  %n = trunc i128 %wn to i2
  %left = call i2 @llvm.fshl.i2(i2 %x, i2 %y, i2 %n)
  %right = call i2 @llvm.fshr.i2(i2 %x, i2 %y, i2 %n)
  %turned = call i2 @llvm.fshl.i2(i2 %x, i2 %x, i2 %n)
  %signed = call {i2, i1} @llvm.smul.with.overflow.i2(i2 %x, i2 %y)
  %unsigned = call {i2, i1} @llvm.umul.with.overflow.i2(i2 %x, i2 %y)
  %product = extractvalue {i2, i1} %signed, 0
  %so = extractvalue {i2, i1} %signed, 1
  %uo = extractvalue {i2, i1} %unsigned, 1
  %a = zext i2 %left to i64
  %b = zext i2 %right to i64
  %c = zext i2 %turned to i64
  %d = zext i2 %product to i64
  call void @show_all(i64 %a, i64 %b, i64 %c, i64 %d, i1 %so, i1 %uo)
  ret void
}

define void @odd3(i128 %wx, i128 %wy, i128 %wn) noinline {
  %x = trunc i128 %wx to i3
  %y = trunc i128 %wy to i3
  %n = trunc i128 %wn to i3
  %left = call i3 @llvm.fshl.i3(i3 %x, i3 %y, i3 %n)
  %right = call i3 @llvm.fshr.i3(i3 %x, i3 %y, i3 %n)
  %turned = call i3 @llvm.fshl.i3(i3 %x, i3 %x, i3 %n)
  %signed = call {i3, i1} @llvm.smul.with.overflow.i3(i3 %x, i3 %y)
  %unsigned = call {i3, i1} @llvm.umul.with.overflow.i3(i3 %x, i3 %y)
  %product = extractvalue {i3, i1} %signed, 0
  %so = extractvalue {i3, i1} %signed, 1
  %uo = extractvalue {i3, i1} %unsigned, 1
  %a = zext i3 %left to i64
  %b = zext i3 %right to i64
  %c = zext i3 %turned to i64
  %d = zext i3 %product to i64
  call void @show_all(i64 %a, i64 %b, i64 %c, i64 %d, i1 %so, i1 %uo)
  ret void
}

define void @odd5(i128 %wx, i128 %wy, i128 %wn) noinline {
  %x = trunc i128 %wx to i5
  %y = trunc i128 %wy to i5
  %n = trunc i128 %wn to i5
  %left = call i5 @llvm.fshl.i5(i5 %x, i5 %y, i5 %n)
  %right = call i5 @llvm.fshr.i5(i5 %x, i5 %y, i5 %n)
  %turned = call i5 @llvm.fshl.i5(i5 %x, i5 %x, i5 %n)
  %signed = call {i5, i1} @llvm.smul.with.overflow.i5(i5 %x, i5 %y)
  %unsigned = call {i5, i1} @llvm.umul.with.overflow.i5(i5 %x, i5 %y)
  %product = extractvalue {i5, i1} %signed, 0
  %so = extractvalue {i5, i1} %signed, 1
  %uo = extractvalue {i5, i1} %unsigned, 1
  %a = zext i5 %left to i64
  %b = zext i5 %right to i64
  %c = zext i5 %turned to i64
  %d = zext i5 %product to i64
  call void @show_all(i64 %a, i64 %b, i64 %c, i64 %d, i1 %so, i1 %uo)
  ret void
}

define void @odd17(i128 %wx, i128 %wy, i128 %wn) noinline {
  %x = trunc i128 %wx to i17
  %y = trunc i128 %wy to i17
  %n = trunc i128 %wn to i17
  %left = call i17 @llvm.fshl.i17(i17 %x, i17 %y, i17 %n)
  %right = call i17 @llvm.fshr.i17(i17 %x, i17 %y, i17 %n)
  %turned = call i17 @llvm.fshl.i17(i17 %x, i17 %x, i17 %n)
  %signed = call {i17, i1} @llvm.smul.with.overflow.i17(i17 %x, i17 %y)
  %unsigned = call {i17, i1} @llvm.umul.with.overflow.i17(i17 %x, i17 %y)
  %product = extractvalue {i17, i1} %signed, 0
  %so = extractvalue {i17, i1} %signed, 1
  %uo = extractvalue {i17, i1} %unsigned, 1
  %a = zext i17 %left to i64
  %b = zext i17 %right to i64
  %c = zext i17 %turned to i64
  %d = zext i17 %product to i64
  call void @show_all(i64 %a, i64 %b, i64 %c, i64 %d, i1 %so, i1 %uo)
  ret void
}

define void @odd33(i128 %wx, i128 %wy, i128 %wn) noinline {
  %x = trunc i128 %wx to i33
  %y = trunc i128 %wy to i33
  %n = trunc i128 %wn to i33
  %left = call i33 @llvm.fshl.i33(i33 %x, i33 %y, i33 %n)
  %right = call i33 @llvm.fshr.i33(i33 %x, i33 %y, i33 %n)
  %turned = call i33 @llvm.fshl.i33(i33 %x, i33 %x, i33 %n)
  %signed = call {i33, i1} @llvm.smul.with.overflow.i33(i33 %x, i33 %y)
  %unsigned = call {i33, i1} @llvm.umul.with.overflow.i33(i33 %x, i33 %y)
  %product = extractvalue {i33, i1} %signed, 0
  %so = extractvalue {i33, i1} %signed, 1
  %uo = extractvalue {i33, i1} %unsigned, 1
  %a = zext i33 %left to i64
  %b = zext i33 %right to i64
  %c = zext i33 %turned to i64
  %d = zext i33 %product to i64
  call void @show_all(i64 %a, i64 %b, i64 %c, i64 %d, i1 %so, i1 %uo)
  ret void
}

define void @odd65(i128 %wx, i128 %wy, i128 %wn) noinline {
  %x = trunc i128 %wx to i65
  %y = trunc i128 %wy to i65
  %n = trunc i128 %wn to i65
  %left = call i65 @llvm.fshl.i65(i65 %x, i65 %y, i65 %n)
  %right = call i65 @llvm.fshr.i65(i65 %x, i65 %y, i65 %n)
  %turned = call i65 @llvm.fshl.i65(i65 %x, i65 %x, i65 %n)
  %signed = call {i65, i1} @llvm.smul.with.overflow.i65(i65 %x, i65 %y)
  %unsigned = call {i65, i1} @llvm.umul.with.overflow.i65(i65 %x, i65 %y)
  %product = extractvalue {i65, i1} %signed, 0
  %so = extractvalue {i65, i1} %signed, 1
  %uo = extractvalue {i65, i1} %unsigned, 1
  %a = trunc i65 %left to i64
  %b = trunc i65 %right to i64
  %c = trunc i65 %turned to i64
  %d = trunc i65 %product to i64
  call void @show_all(i64 %a, i64 %b, i64 %c, i64 %d, i1 %so, i1 %uo)
  ret void
}

define i128 @input(i32 %index) noinline {
  %wrapped = and i32 %index, 7
  %address = getelementptr i128, ptr @inputs, i32 %wrapped
  %value = load i128, ptr %address, align 8
  ret i128 %value
}

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %j = lshr i32 %i, 3
  %k = add i32 %i, %j
  %x = call i128 @input(i32 %i)
  %y = call i128 @input(i32 %j)
  %n = call i128 @input(i32 %k)
  call void @odd2(i128 %x, i128 %y, i128 %n)
  call void @odd3(i128 %x, i128 %y, i128 %n)
  call void @odd5(i128 %x, i128 %y, i128 %n)
  call void @odd17(i128 %x, i128 %y, i128 %n)
  call void @odd33(i128 %x, i128 %y, i128 %n)
  call void @odd65(i128 %x, i128 %y, i128 %n)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}
