; With musl, the va_arg instruction reads the saved registers first, and then the stack.
; targets: hexagon
; flags: -mtriple=hexagon-unknown-linux-musl
; prints: done

@done = private constant [5 x i8] c"done\00"
declare i32 @puts(ptr)

define i32 @sum(i32 %count, ...) noinline {
entry:
  %list = alloca [3 x ptr]
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %left = phi i32 [%count, %entry], [%fewer, %loop]
  %total = phi i32 [0, %entry], [%more, %loop]
  %term = va_arg ptr %list, i32
  %more = add i32 %total, %term
  %fewer = sub i32 %left, 1
  %last = icmp eq i32 %fewer, 0
  br i1 %last, label %done, label %loop
done:
  ret i32 %more
}

define i32 @main() {
  %total = call i32 (i32, ...) @sum(i32 7, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7)
  call i32 @puts(ptr @done)
  %wrong = sub i32 %total, 28
  ret i32 %wrong
}
