; Shifts of wide integers by masked amounts; funnel shifts and overflow multiplies on odd widths.
; oracle: lli

@format = constant [6 x i8] c"%llx\0A\00"

declare i32 @printf(ptr, ...)

define void @show(i128 %x) noinline {
  %low = trunc i128 %x to i64
  %shifted = lshr i128 %x, 64
  %high = trunc i128 %shifted to i64
  call i32 (ptr, ...) @printf(ptr @format, i64 %low)
  call i32 (ptr, ...) @printf(ptr @format, i64 %high)
  ret void
}

define void @i2(i2 %x, i2 %y, i2 %amount) noinline {
  %left = call i2 @llvm.fshl.i2(i2 %x, i2 %y, i2 %amount)
  %right = call i2 @llvm.fshr.i2(i2 %left, i2 %x, i2 %y)
  %right.wide = zext i2 %right to i128
  call void @show(i128 %right.wide)
  %signed = call {i2, i1} @llvm.smul.with.overflow.i2(i2 %x, i2 %amount)
  %signed.over = extractvalue {i2, i1} %signed, 1
  %unsigned = call {i2, i1} @llvm.umul.with.overflow.i2(i2 %x, i2 %amount)
  %unsigned.over = extractvalue {i2, i1} %unsigned, 1
  %product = extractvalue {i2, i1} %signed, 0
  %checked = select i1 %signed.over, i2 %y, i2 %product
  %flip = sext i1 %unsigned.over to i2
  %result = xor i2 %checked, %flip
  %result.wide = zext i2 %result to i128
  call void @show(i128 %result.wide)
  ret void
}

define void @i7(i7 %x, i7 %y, i7 %amount) noinline {
  %left = call i7 @llvm.fshl.i7(i7 %x, i7 %y, i7 %amount)
  %right = call i7 @llvm.fshr.i7(i7 %left, i7 %x, i7 %y)
  %right.wide = zext i7 %right to i128
  call void @show(i128 %right.wide)
  %signed = call {i7, i1} @llvm.smul.with.overflow.i7(i7 %x, i7 %amount)
  %signed.over = extractvalue {i7, i1} %signed, 1
  %unsigned = call {i7, i1} @llvm.umul.with.overflow.i7(i7 %x, i7 %amount)
  %unsigned.over = extractvalue {i7, i1} %unsigned, 1
  %product = extractvalue {i7, i1} %signed, 0
  %checked = select i1 %signed.over, i7 %y, i7 %product
  %flip = sext i1 %unsigned.over to i7
  %result = xor i7 %checked, %flip
  %result.wide = zext i7 %result to i128
  call void @show(i128 %result.wide)
  ret void
}

define void @i33(i33 %x, i33 %y, i33 %amount) noinline {
  %left = call i33 @llvm.fshl.i33(i33 %x, i33 %y, i33 %amount)
  %right = call i33 @llvm.fshr.i33(i33 %left, i33 %x, i33 %y)
  %right.wide = zext i33 %right to i128
  call void @show(i128 %right.wide)
  %signed = call {i33, i1} @llvm.smul.with.overflow.i33(i33 %x, i33 %amount)
  %signed.over = extractvalue {i33, i1} %signed, 1
  %unsigned = call {i33, i1} @llvm.umul.with.overflow.i33(i33 %x, i33 %amount)
  %unsigned.over = extractvalue {i33, i1} %unsigned, 1
  %product = extractvalue {i33, i1} %signed, 0
  %checked = select i1 %signed.over, i33 %y, i33 %product
  %flip = sext i1 %unsigned.over to i33
  %result = xor i33 %checked, %flip
  %result.wide = zext i33 %result to i128
  call void @show(i128 %result.wide)
  ret void
}

define void @i64(i64 %x, i64 %y, i64 %amount) noinline {
  %near = and i64 %amount, 31
  %far = or i64 %near, 32
  %up = shl i64 %x, %near
  %down = ashr i64 %y, %far
  %shifts = xor i64 %up, %down
  %shifts.wide = zext i64 %shifts to i128
  call void @show(i128 %shifts.wide)
  %left = call i64 @llvm.fshl.i64(i64 %x, i64 %y, i64 %amount)
  %right = call i64 @llvm.fshr.i64(i64 %left, i64 %x, i64 %y)
  %right.wide = zext i64 %right to i128
  call void @show(i128 %right.wide)
  %signed = call {i64, i1} @llvm.smul.with.overflow.i64(i64 %x, i64 %amount)
  %signed.over = extractvalue {i64, i1} %signed, 1
  %unsigned = call {i64, i1} @llvm.umul.with.overflow.i64(i64 %x, i64 %amount)
  %unsigned.over = extractvalue {i64, i1} %unsigned, 1
  %product = extractvalue {i64, i1} %signed, 0
  %checked = select i1 %signed.over, i64 %y, i64 %product
  %flip = sext i1 %unsigned.over to i64
  %result = xor i64 %checked, %flip
  %result.wide = zext i64 %result to i128
  call void @show(i128 %result.wide)
  ret void
}

define void @i65(i65 %x, i65 %y, i65 %amount) noinline {
  %left = call i65 @llvm.fshl.i65(i65 %x, i65 %y, i65 %amount)
  %right = call i65 @llvm.fshr.i65(i65 %left, i65 %x, i65 %y)
  %right.wide = zext i65 %right to i128
  call void @show(i128 %right.wide)
  %signed = call {i65, i1} @llvm.smul.with.overflow.i65(i65 %x, i65 %amount)
  %signed.over = extractvalue {i65, i1} %signed, 1
  %unsigned = call {i65, i1} @llvm.umul.with.overflow.i65(i65 %x, i65 %amount)
  %unsigned.over = extractvalue {i65, i1} %unsigned, 1
  %product = extractvalue {i65, i1} %signed, 0
  %checked = select i1 %signed.over, i65 %y, i65 %product
  %flip = sext i1 %unsigned.over to i65
  %result = xor i65 %checked, %flip
  %result.wide = zext i65 %result to i128
  call void @show(i128 %result.wide)
  ret void
}

define void @i128(i128 %x, i128 %y, i128 %amount) noinline {
  %near = and i128 %amount, 63
  %far = or i128 %near, 64
  %up = shl i128 %x, %near
  %down = ashr i128 %y, %far
  %shifts = xor i128 %up, %down
  call void @show(i128 %shifts)
  %left = call i128 @llvm.fshl.i128(i128 %x, i128 %y, i128 %amount)
  %right = call i128 @llvm.fshr.i128(i128 %left, i128 %x, i128 %y)
  call void @show(i128 %right)
  %signed = call {i128, i1} @llvm.smul.with.overflow.i128(i128 %x, i128 %amount)
  %signed.over = extractvalue {i128, i1} %signed, 1
  %unsigned = call {i128, i1} @llvm.umul.with.overflow.i128(i128 %x, i128 %amount)
  %unsigned.over = extractvalue {i128, i1} %unsigned, 1
  %product = extractvalue {i128, i1} %signed, 0
  %checked = select i1 %signed.over, i128 %y, i128 %product
  %flip = sext i1 %unsigned.over to i128
  %result = xor i128 %checked, %flip
  call void @show(i128 %result)
  ret void
}

define i32 @main() {
entry:
  br label %round

round:
  %n = phi i128 [0, %entry], [%next, %round]
  %state = phi i128 [1, %entry], [%y, %round]
  %mixed = mul i128 %state, 47026247687942121848144207491837523525
  %y = add i128 %mixed, 1
  %x = ashr i128 %mixed, %n
  %x2 = trunc i128 %x to i2
  %y2 = trunc i128 %y to i2
  %n2 = trunc i128 %n to i2
  call void @i2(i2 %x2, i2 %y2, i2 %n2)
  %x7 = trunc i128 %x to i7
  %y7 = trunc i128 %y to i7
  %n7 = trunc i128 %n to i7
  call void @i7(i7 %x7, i7 %y7, i7 %n7)
  %x33 = trunc i128 %x to i33
  %y33 = trunc i128 %y to i33
  %n33 = trunc i128 %n to i33
  call void @i33(i33 %x33, i33 %y33, i33 %n33)
  %x64 = trunc i128 %x to i64
  %y64 = trunc i128 %y to i64
  %n64 = trunc i128 %n to i64
  call void @i64(i64 %x64, i64 %y64, i64 %n64)
  %x65 = trunc i128 %x to i65
  %y65 = trunc i128 %y to i65
  %n65 = trunc i128 %n to i65
  call void @i65(i65 %x65, i65 %y65, i65 %n65)
  call void @i128(i128 %x, i128 %y, i128 %n)
  %next = add i128 %n, 1
  %done = icmp eq i128 %next, 128
  br i1 %done, label %exit, label %round

exit:
  ret i32 0
}
