; A string that is copied becomes constants, the upper half of a pair is taken as it came, and sqrt needs no call.
; rule: constant-load
; prints: copied 7 3

@text = private constant [8 x i8] c"copied \00"
@format = private constant [9 x i8] c"%s%d %d\0A\00"
declare i32 @printf(ptr, ...)
declare float @sqrtf(float) memory(none)

define i32 @upper(i64 %pair) noinline {
  %shifted = lshr i64 %pair, 32
  %word = trunc i64 %shifted to i32
  ret i32 %word
}

define i32 @root(float %x) noinline {
  %root = call float @sqrtf(float %x)
  %whole = fptosi float %root to i32
  ret i32 %whole
}

define i32 @main() {
  %buffer = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i32(ptr %buffer, ptr @text, i32 8, i1 false)
  %seven = call i32 @upper(i64 30064771073)
  %three = call i32 @root(float 9.0)
  call i32 (ptr, ...) @printf(ptr @format, ptr %buffer, i32 %seven, i32 %three)
  ret i32 0
}
