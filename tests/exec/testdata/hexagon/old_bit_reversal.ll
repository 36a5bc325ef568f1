; targets: hexagon
; rule: forward-memory
; prints: -2 65533 -2

@format = constant [10 x i8] c"%d %d %d\0A\00"
@buffer = global [4 x i16] zeroinitializer, align 65536

; With 1 << 13 as the step, the offsets are 0, 4, 2 and 6.
define i32 @main() {
  %slot = alloca i16
  %second = call ptr @llvm.hexagon.brev.sth(ptr @buffer, i32 -2, i32 8192)
  call ptr @llvm.hexagon.brev.sthhi(ptr %second, i32 -196608, i32 8192)
  %next = call ptr @llvm.hexagon.brev.ldh(ptr @buffer, ptr %slot, i32 8192)
  %signed = load i16, ptr %slot
  %a = sext i16 %signed to i32
  call ptr @llvm.hexagon.brev.lduh(ptr %next, ptr %slot, i32 8192)
  %unsigned = load i16, ptr %slot
  %b = zext i16 %unsigned to i32
  %third = load i16, ptr getelementptr (i16, ptr @buffer, i32 2)
  %wide = sext i16 %third to i32
  %c = add i32 %wide, 1
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare ptr @llvm.hexagon.brev.sth(ptr, i32, i32)
declare ptr @llvm.hexagon.brev.sthhi(ptr, i32, i32)
declare ptr @llvm.hexagon.brev.ldh(ptr, ptr, i32)
declare ptr @llvm.hexagon.brev.lduh(ptr, ptr, i32)
