; Hexagon's predicates as constants and as bytes, and its 64-bit atomics.
; targets: hexagon
; oracle: lli

@format = private constant [13 x i8] c"%x %x %x %x\0A\00"
@pair = global i64 u0xffffffff, align 8
@mask = global i8 0
declare i32 @printf(ptr, ...)

define i32 @all_less(<8 x i8> %x, <8 x i8> %y) noinline {
  %less = icmp ult <8 x i8> %x, %y
  %all = call i1 @llvm.vector.reduce.and(<8 x i1> %less)
  %result = select i1 %all, i32 7, i32 9
  ret i32 %result
}

define i32 @constant_masks(i32 %way, <4 x i16> %x, <4 x i16> %y) noinline {
entry:
  switch i32 %way, label %join [i32 0, label %none  i32 1, label %some]
none:
  store volatile i8 0, ptr @mask
  br label %join
some:
  %less = icmp ult <4 x i16> %x, %y
  br label %join
join:
  %mask = phi <4 x i1> [splat (i1 true), %entry], [zeroinitializer, %none], [%less, %some]
  %chosen = select <4 x i1> %mask, <4 x i16> %x, <4 x i16> %y
  %sum = call i16 @llvm.vector.reduce.add(<4 x i16> %chosen)
  %result = zext i16 %sum to i32
  ret i32 %result
}

define i32 @through_memory(<8 x i8> %x, <8 x i8> %y) noinline {
  %less = icmp ult <8 x i8> %x, %y
  store volatile <8 x i1> %less, ptr @mask
  %loaded = load volatile <8 x i1>, ptr @mask
  %chosen = select <8 x i1> %loaded, <8 x i8> %x, <8 x i8> %y
  %sum = call i8 @llvm.vector.reduce.add(<8 x i8> %chosen)
  %result = zext i8 %sum to i32
  ret i32 %result
}

define i32 @main() {
  %all = call i32 @all_less(<8 x i8> splat (i8 1), <8 x i8> splat (i8 2))
  %most = call i32 @all_less(<8 x i8> <i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 1, i8 2>, <8 x i8> splat (i8 2))
  %old = atomicrmw add ptr @pair, i64 u0x200000003 seq_cst
  %new = load volatile i64, ptr @pair
  %low = trunc i64 %new to i32
  %shifted = lshr i64 %new, 32
  %high = trunc i64 %shifted to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %all, i32 %most, i32 %low, i32 %high)
  %none = call i32 @constant_masks(i32 0, <4 x i16> <i16 1, i16 20, i16 3, i16 40>, <4 x i16> splat (i16 9))
  %some = call i32 @constant_masks(i32 1, <4 x i16> <i16 1, i16 20, i16 3, i16 40>, <4 x i16> splat (i16 9))
  %every = call i32 @constant_masks(i32 2, <4 x i16> <i16 1, i16 20, i16 3, i16 40>, <4 x i16> splat (i16 9))
  %least = call i32 @through_memory(<8 x i8> <i8 1, i8 9, i8 2, i8 3, i8 8, i8 7, i8 4, i8 6>, <8 x i8> splat (i8 5))
  call i32 (ptr, ...) @printf(ptr @format, i32 %none, i32 %some, i32 %every, i32 %least)
  ret i32 0
}
