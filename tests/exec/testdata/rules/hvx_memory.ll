; HVX intrinsics that load and store, and the upper halves of narrow products.
; targets: hvx

@format = private constant [7 x i8] c"%x %x\0A\00"
@first = global <32 x i32> splat (i32 u0x8123f456), align 128
@second = global <32 x i32> splat (i32 u0x7abc9def), align 128
@result = global <32 x i32> zeroinitializer, align 128
declare i32 @printf(ptr, ...)

define void @show() noinline {
  %low = load volatile i32, ptr @result
  %high = load volatile i32, ptr getelementptr (i32, ptr @result, i32 31)
  call i32 (ptr, ...) @printf(ptr @format, i32 %low, i32 %high)
  ret void
}

define void @copy_some(i1 %is_wanted) noinline {
  %loaded = call <32 x i32> @llvm.hexagon.V6.vL32b.pred.ai.128B(i1 %is_wanted, ptr @first, i32 0)
  %leading = call <128 x i1> @llvm.hexagon.V6.pred.scalar2.128B(i32 3)
  call void @llvm.hexagon.V6.vS32b.qpred.ai.128B(<128 x i1> %leading, ptr @result, <32 x i32> %loaded)
  ret void
}

define void @divide() noinline {
  %x = load volatile <64 x i16>, ptr @first
  %signed = sdiv <64 x i16> %x, splat (i16 7)
  store volatile <64 x i16> %signed, ptr @result
  call void @show()
  %y = load volatile <128 x i8>, ptr @second
  %unsigned = udiv <128 x i8> %y, splat (i8 7)
  store volatile <128 x i8> %unsigned, ptr @result
  call void @show()
  ret void
}

define i32 @main() {
  call void @copy_some(i1 true)
  call void @show()
  call void @divide()
  ret i32 0
}
