; Guaranteed tail calls run in constant stack, even when they permute stack arguments, objects or unnamed arguments.
; prints: 34567812
; prints: 21
; prints: 7 8
; prints: 5
; prints: 9

@format = private constant [6 x i8] c"%llx\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i64 %x) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i64 %x)
  ret void
}

@pair = private constant [7 x i8] c"%d %d\0A\00"
%Block = type [40 x i32]

define i32 @rotate(i32 %n, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h) noinline {
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %again
again:
  %m = sub i32 %n, 1
  %r = musttail call i32 @rotate(i32 %m, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %a)
  ret i32 %r
done:
  %sb = shl i32 %a, 4
  %tb = or i32 %sb, %b
  %sc = shl i32 %tb, 4
  %tc = or i32 %sc, %c
  %sd = shl i32 %tc, 4
  %td = or i32 %sd, %d
  %se = shl i32 %td, 4
  %te = or i32 %se, %e
  %sf = shl i32 %te, 4
  %tf = or i32 %sf, %f
  %sg = shl i32 %tf, 4
  %tg = or i32 %sg, %g
  %sh = shl i32 %tg, 4
  %th = or i32 %sh, %h
  ret i32 %th
}

define i32 @swap(i32 %n, ptr byval(%Block) align 4 %x, ptr byval(%Block) align 4 %y) noinline {
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %again
again:
  %m = sub i32 %n, 1
  %r = musttail call i32 @swap(i32 %m, ptr byval(%Block) align 4 %y, ptr byval(%Block) align 4 %x)
  ret i32 %r
done:
  %first = load i32, ptr %x
  %end = getelementptr i32, ptr %y, i32 39
  %second = load i32, ptr %end
  %high = shl i32 %first, 4
  %both = or i32 %high, %second
  ret i32 %both
}

define i32 @forward(ptr %format, ...) noinline {
  %r = musttail call i32 (ptr, ...) @printf(ptr %format, ...)
  ret i32 %r
}

define [6 x i32] @many(i32 %x) noinline {
  %r = insertvalue [6 x i32] zeroinitializer, i32 %x, 5
  ret [6 x i32] %r
}

define [6 x i32] @many_more(i32 %x) noinline {
  %y = add i32 %x, 1
  %r = musttail call [6 x i32] @many(i32 %y)
  ret [6 x i32] %r
}

define i64 @second_field(ptr inalloca({i32, i64}) %arguments) noinline {
  %field = getelementptr {i32, i64}, ptr %arguments, i32 0, i32 1
  %value = load i64, ptr %field, align 4
  ret i64 %value
}

define i32 @main() {
  %ones = alloca %Block
  %twos = alloca %Block
  %a = call i32 @rotate(i32 2000002, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8)
  %wa = zext i32 %a to i64
  call void @show(i64 %wa)

  %ones_end = getelementptr i32, ptr %ones, i32 39
  store i32 1, ptr %ones_end
  store i32 2, ptr %twos
  %b = call i32 @swap(i32 3, ptr byval(%Block) align 4 %ones, ptr byval(%Block) align 4 %twos)
  %wb = zext i32 %b to i64
  call void @show(i64 %wb)

  call i32 (ptr, ...) @forward(ptr @pair, i32 7, i32 8)

  %all = call [6 x i32] @many_more(i32 4)
  %c = extractvalue [6 x i32] %all, 5
  %wc = zext i32 %c to i64
  call void @show(i64 %wc)

  %arguments = alloca inalloca {i32, i64}, align 8
  store {i32, i64} {i32 8, i64 9}, ptr %arguments
  %d = call i64 @second_field(ptr inalloca({i32, i64}) %arguments)
  call void @show(i64 %d)
  ret i32 0
}
