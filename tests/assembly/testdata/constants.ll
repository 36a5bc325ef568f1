%packed = type <{ i8, i32, i16 }>
%padded = type { i8, i64, i16, [3 x i8], float }

@odd = global { i1, i7, i24, i33, i65, i128, i200 } { i1 true, i7 -3, i24 -70000, i33 -2, i65 18446744073709551617, i128 -12345678901234567890123, i200 1606938044258990275541962092341162602522202993782792835 }
@floats = global { half, bfloat, float, double, fp128, ppc_fp128 } { half 1.5, bfloat -2.0, float 0x7FF4000000000000, double -0.0, fp128 0xL00000000000000013FFF800000000000, ppc_fp128 0xM3FF00000000000003C90000000000000 }
@structs = global { %packed, %padded } { %packed <{ i8 1, i32 2, i16 3 }>, %padded { i8 4, i64 5, i16 undef, [3 x i8] c"abc", float 6.0 } }
@lanes = global <3 x i16> <i16 1, i16 -2, i16 poison>
@bits = global <16 x i1> <i1 1, i1 0, i1 0, i1 1, i1 1, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0>
@nibbles = global <4 x i4> <i4 1, i4 2, i4 3, i4 -1>
@splat = global <4 x float> splat (float 2.5)
@cast = global i64 bitcast (<2 x i32> <i32 1, i32 2> to i64)
@text = constant [12 x i8] c"\00\01\22\5C\0A\097\FF#;/\00"
@unterminated = constant [3 x i8] c"a\001"
@merged = unnamed_addr constant [3 x i8] c"hi\00"
@word = unnamed_addr constant i32 7
@empty = global {} zeroinitializer
@huge = global [1073741824 x i8] zeroinitializer
@undefined = global [5 x i32] undef
@holes = global { i32, [1000 x i32], i32 } { i32 1, [1000 x i32] zeroinitializer, i32 2 }, align 64

@elsewhere = external global i32
@pointers = constant [3 x ptr] [ptr @odd, ptr getelementptr (i8, ptr @elsewhere, i32 -4), ptr inttoptr (i32 16 to ptr)]
@pointer_lanes = global <2 x ptr> <ptr @odd, ptr null>
@distance = global i32 sub (i32 ptrtoint (ptr getelementptr (i8, ptr @distance, i32 3) to i32), i32 ptrtoint (ptr @distance to i32))
@relative = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @elsewhere to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
@size = global i32 ptrtoint (ptr getelementptr (%padded, ptr null, i32 1) to i32)
