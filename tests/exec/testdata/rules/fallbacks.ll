; The legalizer's expansions for nodes that Mips and Hexagon have, but another target may not.
; oracle: lli
; lacking: srem:i32 urem:i32 trap debugtrap select:f32
; mips lacking: build_pair:f64 extract_element:f64
; mipsel lacking: build_pair:f64 extract_element:f64
; hexagon lacking: build_pair:i64 extract_element:i32 extract_vector_elt:v4i8
; contains: abort

@format = private constant [16 x i8] c"%x %x %x %x %x\0A\00"
@bytes = global <4 x i8> <i8 1, i8 99, i8 3, i8 -100>, align 4
@words = global <2 x i32> zeroinitializer, align 8
declare i32 @printf(ptr, ...)

define void @compute(i32 %x, i32 %y, i32 %lane, float %a, float %b) noinline {
entry:
  %never = icmp eq i32 %y, 0
  br i1 %never, label %stop, label %work
stop:
  call void @llvm.debugtrap()
  call void @llvm.trap()
  unreachable
work:
  %signed = srem i32 %x, %y
  %unsigned = urem i32 %x, %y
  %negative = icmp slt i32 %x, 0
  %chosen = select i1 %negative, float %a, float %b
  %chosen_bits = bitcast float %chosen to i32
  %bytes = load volatile <4 x i8>, ptr @bytes
  %doubled = add <4 x i8> %bytes, %bytes
  %byte = extractelement <4 x i8> %doubled, i32 %lane
  %wide_byte = zext i8 %byte to i32
  %double = uitofp i32 %x to double
  %double_bits = bitcast double %double to i64
  %shifted = lshr i64 %double_bits, 20
  %middle = trunc i64 %shifted to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %signed, i32 %unsigned, i32 %chosen_bits, i32 %wide_byte, i32 %middle)
  ret void
}

define void @join(i32 %x, i32 %y) noinline {
  %first = insertelement <2 x i32> poison, i32 %x, i32 0
  %both = insertelement <2 x i32> %first, i32 %y, i32 1
  %doubled = add <2 x i32> %both, %both
  store volatile <2 x i32> %doubled, ptr @words
  %low = load volatile i32, ptr @words
  %high = load volatile i32, ptr getelementptr (i32, ptr @words, i32 1)
  call i32 (ptr, ...) @printf(ptr @format, i32 %low, i32 %high, i32 0, i32 0, i32 0)
  ret void
}

define i32 @main() {
  call void @join(i32 -5, i32 77)
  call void @compute(i32 -1234567891, i32 1000, i32 1, float 1.5, float 2.5)
  call void @compute(i32 1234567891, i32 -77, i32 3, float 1.5, float 2.5)
  ret i32 0
}
