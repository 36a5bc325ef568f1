; Rules that need a flag, a known range or a particular neighbour, which instances of their patterns seldom have.
; targets: mipsel hexagon mips32 mips32r6 msa
; oracle: lli
; mipsel rule: add-lo

@format = private constant [6 x i8] c"%llx\0A\00"
@cell = global i64 81985529216486895, align 8
@halves = global <4 x i16> <i16 -1, i16 2, i16 -3, i16 4>, align 8
declare i32 @printf(ptr, ...)

define void @show(i64 %x) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i64 %x)
  ret void
}

define void @show_word(i32 %x) noinline {
  %wide = zext i32 %x to i64
  call void @show(i64 %wide)
  ret void
}

define void @divisions(i32 %x, i32 %y) noinline {
  %half = lshr i32 %x, 1
  %small = lshr i32 %y, 20
  %positive = sdiv i32 %half, %small
  call void @show_word(i32 %positive)
  %wide_x = zext i32 %x to i64
  %wide_y = zext i32 %y to i64
  %narrowed = urem i64 %wide_x, %wide_y
  call void @show(i64 %narrowed)
  %multiple = mul i32 %small, -24
  %exact = sdiv exact i32 %multiple, 24
  call void @show_word(i32 %exact)
  %least = call i32 @llvm.umin.i32(i32 %small, i32 4096)
  call void @show_word(i32 %least)
  %sum = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %x, i32 0)
  %overflowed = extractvalue {i32, i1} %sum, 1
  %flag = zext i1 %overflowed to i32
  call void @show_word(i32 %flag)
  %fixed = call i64 @llvm.udiv.fix.i64(i64 %wide_x, i64 %wide_y, i32 40)
  call void @show(i64 %fixed)
  %fixed_signed = call i64 @llvm.sdiv.fix.i64(i64 %fixed, i64 -4096, i32 20)
  call void @show(i64 %fixed_signed)
  ret void
}

define void @counts(i32 %x, i64 %wide, i64 %amount) noinline {
  %set = call i32 @llvm.ctpop.i32(i32 %x)
  call void @show_word(i32 %set)
  %trailing = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  call void @show_word(i32 %trailing)
  %turned = call i64 @llvm.fshl.i64(i64 %wide, i64 %wide, i64 %amount)
  call void @show(i64 %turned)
  ret void
}

define void @updates(ptr %p, ptr %q) noinline {
  %same = load i32, ptr %q
  store i32 %same, ptr %q
  %old = load i64, ptr %p, align 8
  %new = xor i64 %old, 1095216660480
  store i64 %new, ptr %p, align 8
  ret void
}

define void @lanes(i1 %first, <4 x i32> %x, <4 x i32> %y, <4 x i16> %short, i32 %index) noinline {
  %picked = select i1 %first, <4 x i32> %x, <4 x i32> %y
  %less = icmp slt <4 x i32> %x, %y
  %blended = select <4 x i1> %less, <4 x i32> %picked, <4 x i32> splat (i32 9)
  %lane = extractelement <4 x i32> %blended, i32 %index
  call void @show_word(i32 %lane)
  %other = select i1 %first, <4 x i16> %short, <4 x i16> zeroinitializer
  %half = extractelement <4 x i16> %other, i32 %index
  %word = sext i16 %half to i32
  call void @show_word(i32 %word)
  ret void
}

define i32 @main() {
  call void @divisions(i32 -123456789, i32 987654321)
  call void @counts(i32 -1610350592, i64 81985529216486895, i64 77)
  call void @updates(ptr @cell, ptr @halves)
  %updated = load i64, ptr @cell
  call void @show(i64 %updated)
  %short = load <4 x i16>, ptr @halves
  call void @lanes(i1 true, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> splat (i32 4), <4 x i16> %short, i32 2)
  ret i32 0
}
