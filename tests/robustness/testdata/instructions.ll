; The instructions and intrinsics that the examples leave out.
; flags: -mtriple=hexagon

define i32 @atomics(ptr %p, i32 %x) {
  %seen = load atomic i32, ptr %p acquire, align 4
  %pair = cmpxchg weak ptr %p, i32 %seen, i32 %x seq_cst monotonic
  %old = extractvalue { i32, i1 } %pair, 0
  %last = atomicrmw add ptr %p, i32 %old release
  fence acq_rel
  store atomic i32 %last, ptr %p monotonic, align 4
  ret i32 %last
}

define i16 @floats(float %x, double %y, i8 %n) {
  %wide = fpext float %x to double
  %count = sitofp i8 %n to double
  %fused = call double @llvm.fmuladd(double %wide, double %y, double %count)
  %size = call double @llvm.fabs(double %fused)
  %negative = fneg double %size
  %less = fcmp olt double %negative, %y
  %chosen = select i1 %less, double %size, double %y
  %ratio = fdiv double %chosen, %wide
  %whole = fptosi double %ratio to i16
  ret i16 %whole
}

define i64 @integers(i64 %x, i64 %y) {
  %pair = call { i64, i1 } @llvm.smul.with.overflow(i64 %x, i64 %y)
  %product = extractvalue { i64, i1 } %pair, 0
  %zeros = call i64 @llvm.ctlz(i64 %product, i1 true)
  %turned = call i64 @llvm.fshl(i64 %x, i64 %y, i64 %zeros)
  %bounded = call i64 @llvm.sadd.sat(i64 %turned, i64 3)
  %least = call i64 @llvm.umin(i64 %bounded, i64 %x)
  %frozen = freeze i64 %least
  ret i64 %frozen
}

define i16 @vectors(<4 x i16> %v, i16 %x, i32 %lane, ptr %p) {
  %set = insertelement <4 x i16> %v, i16 %x, i32 %lane
  %mixed = shufflevector <4 x i16> %set, <4 x i16> %v, <4 x i32> <i32 1, i32 7, i32 0, i32 poison>
  %shifted = shl <4 x i16> %mixed, splat (i16 2)
  %mask = icmp sgt <4 x i16> %shifted, %v
  call void @llvm.masked.store(<4 x i16> %shifted, ptr align 2 %p, <4 x i1> %mask)
  %sum = call i16 @llvm.vector.reduce.add(<4 x i16> %shifted)
  %one = extractelement <4 x i16> %mixed, i32 2
  %both = xor i16 %sum, %one
  ret i16 %both
}

define { i8, i32 } @memory(ptr %p, i32 %size, ...) {
  %list = alloca ptr
  %buffer = alloca i8, i32 %size, align 8
  call void @llvm.va_start(ptr %list)
  %next = va_arg ptr %list, i32
  call void @llvm.memset(ptr %buffer, i8 1, i32 7, i1 false)
  call void @llvm.memcpy(ptr align 4 %p, ptr align 8 %buffer, i32 31, i1 false)
  %number = ptrtoint ptr %p to i32
  %opaque = call i32 asm "", "=r,0"(i32 %number)
  %sum = add i32 %next, %opaque
  %result = insertvalue { i8, i32 } zeroinitializer, i32 %sum, 1
  ret { i8, i32 } %result
}
