; Shuffles that join, lanes that are loaded or computed alone, and vector division by constants.
; targets: mipsel mips hexagon msa
; prints: 40 1 4 10
; prints: 36 27 18 9
; prints: -1 -1 0 0
; prints: 20 4 4 20
; prints: -6 120 0 0
; prints: -2 -5 -7 -10
; prints: -3 -6 -2 -5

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

@halves = global [8 x i16] [i16 -1, i16 -2, i16 -3, i16 -4, i16 -5, i16 -6, i16 -7, i16 -8]

define void @run(<4 x i32> %x, <4 x i32> %y, ptr %memory) noinline {
  %inner = shufflevector <4 x i32> %x, <4 x i32> %y, <4 x i32> <i32 4, i32 0, i32 7, i32 2>
  %twice = shufflevector <4 x i32> %inner, <4 x i32> %x, <4 x i32> <i32 2, i32 1, i32 7, i32 0>
  call void @show(<4 x i32> %twice)
  %rx = shufflevector <4 x i32> %x, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %ry = shufflevector <4 x i32> %y, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %alike = sub <4 x i32> %ry, %rx
  call void @show(<4 x i32> %alike)
  %less = icmp slt <4 x i32> %x, splat (i32 3)
  %mask = select <4 x i1> %less, <4 x i32> splat (i32 -1), <4 x i32> zeroinitializer
  call void @show(<4 x i32> %mask)
  %x3 = extractelement <4 x i32> %x, i32 3
  %y1 = extractelement <4 x i32> %y, i32 1
  %g0 = insertelement <4 x i32> poison, i32 %y1, i32 0
  %g1 = insertelement <4 x i32> %g0, i32 %x3, i32 1
  %g2 = insertelement <4 x i32> %g1, i32 %x3, i32 2
  %gathered = insertelement <4 x i32> %g2, i32 %y1, i32 3
  call void @show(<4 x i32> %gathered)
  %loaded = load <8 x i16>, ptr %memory, align 2
  %lane = extractelement <8 x i16> %loaded, i32 5
  %wide = sext i16 %lane to i32
  %scaled = mul <4 x i32> %y, <i32 2, i32 3, i32 4, i32 5>
  %one = extractelement <4 x i32> %scaled, i32 2
  %h0 = insertelement <4 x i32> zeroinitializer, i32 %wide, i32 0
  %lanes = insertelement <4 x i32> %h0, i32 %one, i32 1
  call void @show(<4 x i32> %lanes)
  %negative = sub <4 x i32> zeroinitializer, %y
  %quarters = sdiv <4 x i32> %negative, splat (i32 4)
  call void @show(<4 x i32> %quarters)
  %sevenths = srem <4 x i32> %negative, splat (i32 7)
  call void @show(<4 x i32> %sevenths)
  ret void
}

define i32 @main() {
  call void @run(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 10, i32 20, i32 30, i32 40>, ptr @halves)
  ret i32 0
}
