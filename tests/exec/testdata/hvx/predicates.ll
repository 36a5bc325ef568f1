; Vector predicates as integers and across calls, masked and partial accesses, and lanes that HVX has no instruction for.
; targets: hvx
; variant: -mattr=-hvxv62
; oracle: lli
; contains: if (q
; contains: vunpack(

@format = constant [4 x i8] c"%x\0A\00"
@data = global [512 x i8] zeroinitializer, align 128
@shown = global [128 x i8] zeroinitializer, align 128

declare i32 @printf(ptr, ...)

define void @hash(ptr %bytes, i32 %count) noinline {
entry:
  br label %byte

byte:
  %i = phi i32 [0, %entry], [%next, %byte]
  %hash = phi i32 [0, %entry], [%sum, %byte]
  %at = getelementptr i8, ptr %bytes, i32 %i
  %x = load volatile i8, ptr %at
  %wide = zext i8 %x to i32
  %scaled = mul i32 %hash, 31
  %sum = add i32 %scaled, %wide
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %byte

exit:
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  ret void
}

define void @lanes8(<128 x i8> %x, <128 x i8> %y, i32 %offset, i1 %flag) noinline {
  %mask = icmp sle <128 x i8> %x, %y
  %bits = bitcast <128 x i1> %mask to i128
  store i128 %bits, ptr @shown, align 128
  call void @hash(ptr @shown, i32 128)
  %rotated = call i128 @llvm.fshl.i128(i128 %bits, i128 %bits, i128 5)
  %other = bitcast i128 %rotated to <128 x i1>
  %at = getelementptr i8, ptr @data, i32 %offset
  %loaded = call <128 x i8> @llvm.masked.load.v128i8.p0(ptr align 1 %at, <128 x i1> %other, <128 x i8> %y)
  store <128 x i8> %loaded, ptr @shown, align 128
  call void @hash(ptr @shown, i32 128)
  %both = and <128 x i1> %mask, %other
  %never = icmp ugt <128 x i8> %x, %x
  %off = select i1 %flag, <128 x i1> %never, <128 x i1> %both
  %kept = call <128 x i8> @llvm.masked.load.v128i8.p0(ptr align 128 null, <128 x i1> %off, <128 x i8> %x)
  %amounts = and <128 x i8> %y, splat (i8 7)
  %shifted = ashr <128 x i8> %kept, %amounts
  %counted = call <128 x i8> @llvm.ctpop.v128i8(<128 x i8> %shifted)
  %wide.x = sext <128 x i8> %x to <128 x i16>
  %wide.y = sext <128 x i8> %y to <128 x i16>
  %product = mul <128 x i16> %wide.x, %wide.y
  %middle = lshr <128 x i16> %product, splat (i16 3)
  %narrow = trunc <128 x i16> %middle to <128 x i8>
  %result = add <128 x i8> %counted, %narrow
  call void @llvm.masked.store.v128i8.p0(<128 x i8> %result, ptr align 1 %at, <128 x i1> %mask)
  %half = load <64 x i8>, ptr %at, align 1
  %doubled = shl <64 x i8> %half, splat (i8 1)
  %later = getelementptr i8, ptr %at, i32 200
  store <64 x i8> %doubled, ptr %later, align 1
  call void @hash(ptr @data, i32 512)
  ret void
}

define void @lanes16(<64 x i16> %x, <64 x i16> %y, i32 %offset, i1 %flag) noinline {
  %mask = icmp sle <64 x i16> %x, %y
  %bits = bitcast <64 x i1> %mask to i64
  store i64 %bits, ptr @shown, align 128
  call void @hash(ptr @shown, i32 128)
  %rotated = call i64 @llvm.fshl.i64(i64 %bits, i64 %bits, i64 5)
  %other = bitcast i64 %rotated to <64 x i1>
  %at = getelementptr i8, ptr @data, i32 %offset
  %loaded = call <64 x i16> @llvm.masked.load.v64i16.p0(ptr align 1 %at, <64 x i1> %other, <64 x i16> %y)
  store <64 x i16> %loaded, ptr @shown, align 128
  call void @hash(ptr @shown, i32 128)
  %both = and <64 x i1> %mask, %other
  %never = icmp ugt <64 x i16> %x, %x
  %off = select i1 %flag, <64 x i1> %never, <64 x i1> %both
  %kept = call <64 x i16> @llvm.masked.load.v64i16.p0(ptr align 128 null, <64 x i1> %off, <64 x i16> %x)
  %amounts = and <64 x i16> %y, splat (i16 15)
  %shifted = ashr <64 x i16> %kept, %amounts
  %counted = call <64 x i16> @llvm.ctpop.v64i16(<64 x i16> %shifted)
  %wide.x = sext <64 x i16> %x to <64 x i32>
  %wide.y = sext <64 x i16> %y to <64 x i32>
  %product = mul <64 x i32> %wide.x, %wide.y
  %middle = lshr <64 x i32> %product, splat (i32 3)
  %narrow = trunc <64 x i32> %middle to <64 x i16>
  %result = add <64 x i16> %counted, %narrow
  call void @llvm.masked.store.v64i16.p0(<64 x i16> %result, ptr align 1 %at, <64 x i1> %mask)
  %half = load <32 x i16>, ptr %at, align 1
  %doubled = shl <32 x i16> %half, splat (i16 1)
  %later = getelementptr i8, ptr %at, i32 200
  store <32 x i16> %doubled, ptr %later, align 1
  call void @hash(ptr @data, i32 512)
  ret void
}

define void @lanes32(<32 x i32> %x, <32 x i32> %y, i32 %offset, i1 %flag) noinline {
  %mask = icmp sle <32 x i32> %x, %y
  %bits = bitcast <32 x i1> %mask to i32
  store i32 %bits, ptr @shown, align 128
  call void @hash(ptr @shown, i32 128)
  %rotated = call i32 @llvm.fshl.i32(i32 %bits, i32 %bits, i32 5)
  %other = bitcast i32 %rotated to <32 x i1>
  %at = getelementptr i8, ptr @data, i32 %offset
  %loaded = call <32 x i32> @llvm.masked.load.v32i32.p0(ptr align 1 %at, <32 x i1> %other, <32 x i32> %y)
  store <32 x i32> %loaded, ptr @shown, align 128
  call void @hash(ptr @shown, i32 128)
  %both = and <32 x i1> %mask, %other
  %never = icmp ugt <32 x i32> %x, %x
  %off = select i1 %flag, <32 x i1> %never, <32 x i1> %both
  %kept = call <32 x i32> @llvm.masked.load.v32i32.p0(ptr align 128 null, <32 x i1> %off, <32 x i32> %x)
  %amounts = and <32 x i32> %y, splat (i32 31)
  %shifted = ashr <32 x i32> %kept, %amounts
  %counted = call <32 x i32> @llvm.ctpop.v32i32(<32 x i32> %shifted)
  %wide.x = sext <32 x i32> %x to <32 x i64>
  %wide.y = sext <32 x i32> %y to <32 x i64>
  %product = mul <32 x i64> %wide.x, %wide.y
  %middle = lshr <32 x i64> %product, splat (i64 3)
  %narrow = trunc <32 x i64> %middle to <32 x i32>
  %result = add <32 x i32> %counted, %narrow
  call void @llvm.masked.store.v32i32.p0(<32 x i32> %result, ptr align 1 %at, <32 x i1> %mask)
  %half = load <16 x i32>, ptr %at, align 1
  %doubled = shl <16 x i32> %half, splat (i32 1)
  %later = getelementptr i8, ptr %at, i32 200
  store <16 x i32> %doubled, ptr %later, align 1
  call void @hash(ptr @data, i32 512)
  ret void
}

; The spare lanes of the second register lie over bytes that must stay as they are.
define void @longer(<48 x i32> %x, ptr %at) noinline {
  %mask = icmp slt <48 x i32> %x, splat (i32 1000)
  %loaded = call <48 x i32> @llvm.masked.load.v48i32.p0(ptr align 4 @data, <48 x i1> %mask, <48 x i32> %x)
  %quotients = udiv <48 x i32> %loaded, splat (i32 7)
  call void @llvm.masked.store.v48i32.p0(<48 x i32> %quotients, ptr align 4 %at, <48 x i1> %mask)
  call void @hash(ptr @data, i32 512)
  ret void
}

define i32 @main() {
  %steps = call <32 x i32> @llvm.stepvector.v32i32()
  %x = mul <32 x i32> %steps, splat (i32 -1640531535)
  %y = mul <32 x i32> %x, %x
  store <32 x i32> %y, ptr @data
  %x8 = bitcast <32 x i32> %x to <128 x i8>
  %y8 = bitcast <32 x i32> %y to <128 x i8>
  call void @lanes8(<128 x i8> %x8, <128 x i8> %y8, i32 25, i1 true)
  %x16 = bitcast <32 x i32> %x to <64 x i16>
  %y16 = bitcast <32 x i32> %y to <64 x i16>
  call void @lanes16(<64 x i16> %x16, <64 x i16> %y16, i32 49, i1 true)
  %x32 = bitcast <32 x i32> %x to <32 x i32>
  %y32 = bitcast <32 x i32> %y to <32 x i32>
  call void @lanes32(<32 x i32> %x32, <32 x i32> %y32, i32 97, i1 true)
  %many = call <48 x i32> @llvm.stepvector.v48i32()
  %mixed = mul <48 x i32> %many, splat (i32 -1640531535)
  call void @longer(<48 x i32> %mixed, ptr getelementptr (i8, ptr @data, i32 20))
  ret i32 0
}
