; targets: hexagon
; rule: predicate-as-byte
; rule: predicate-round-trip
; prints: 8877220111663344 5c a3 1122334455667788 3412 7
; prints: 9

@format = constant [24 x i8] c"%llx %x %x %llx %x %d\0A\00\00"
@number = constant [4 x i8] c"%d\0A\00"
@handler = constant [7 x i8] c"report\00"
@flags = global <8 x i1> zeroinitializer

define i64 @pick(i8 %bits, <8 x i8> %a, <8 x i8> %b) noinline {
  %mask = bitcast i8 %bits to <8 x i1>
  store <8 x i1> %mask, ptr @flags
  %picked = select <8 x i1> %mask, <8 x i8> %a, <8 x i8> %b
  %whole = bitcast <8 x i8> %picked to i64
  ret i64 %whole
}

define i32 @flipped(ptr %place) noinline {
  %mask = load <8 x i1>, ptr %place
  %opposite = xor <8 x i1> %mask, splat (i1 true)
  %bits = bitcast <8 x i1> %opposite to i8
  %word = zext i8 %bits to i32
  ret i32 %word
}

define i32 @forwarded(i64 %a, i64 %b, ptr %place) noinline {
  %equal = call i32 @llvm.hexagon.A2.vcmpheq(i64 %a, i64 %b)
  store i32 %equal, ptr %place
  %again = load i32, ptr %place
  %chosen = call i32 @llvm.hexagon.C2.muxii(i32 %again, i32 7, i32 8)
  ret i32 %chosen
}

define i64 @swap_words(<2 x i32> %x) noinline {
  %swapped = call <2 x i32> @llvm.bswap.v2i32(<2 x i32> %x)
  %whole = bitcast <2 x i32> %swapped to i64
  ret i64 %whole
}

define i32 @swap_halves(<2 x i16> %x) noinline {
  %swapped = call <2 x i16> @llvm.bswap.v2i16(<2 x i16> %x)
  %whole = bitcast <2 x i16> %swapped to i32
  ret i32 %whole
}

define void @report(i32 %id) {
  call i32 (ptr, ...) @printf(ptr @number, i32 %id)
  ret void
}

define void @profiled() noinline {
  call void @llvm.hexagon.instrprof.custom(ptr @handler, i32 9)
  ret void
}

define i32 @main() {
  %slot = alloca i32
  %picked = call i64 @pick(i8 92, <8 x i8> <i8 0, i8 0, i8 102, i8 17, i8 1, i8 0, i8 119, i8 0>,
                           <8 x i8> <i8 68, i8 51, i8 0, i8 0, i8 0, i8 34, i8 0, i8 136>)
  %byte = load i8, ptr @flags
  %stored = zext i8 %byte to i32
  %flipped = call i32 @flipped(ptr @flags)
  %words = call i64 @swap_words(<2 x i32> <i32 u0x88776655, i32 u0x44332211>)
  %halves = call i32 @swap_halves(<2 x i16> <i16 u0x1234, i16 0>)
  %chosen = call i32 @forwarded(i64 65541, i64 5, ptr %slot)
  call i32 (ptr, ...) @printf(ptr @format, i64 %picked, i32 %stored, i32 %flipped, i64 %words, i32 %halves, i32 %chosen)
  call void @profiled()
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare i32 @llvm.hexagon.A2.vcmpheq(i64, i64)
declare i32 @llvm.hexagon.C2.muxii(i32, i32, i32)
declare void @llvm.hexagon.instrprof.custom(ptr, i32)
