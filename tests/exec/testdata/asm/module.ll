; Constructors in the order of their priorities, block addresses in data, prefix data and awkward names.
; variant: -relocation-model=pic
; prints: 1 2 3 20 77 5

@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @"3rd", ptr null },
  { i32, ptr, ptr } { i32 1000, ptr @"r0", ptr null },
  { i32, ptr, ptr } { i32 200, ptr @"a \22b\22\0A", ptr null }
]
@tmp0_1 = private constant [4 x i8] c"%d \00"
@last = private constant [4 x i8] c"%d\0A\00"
@"p0" = internal global i32 5
@distances = constant [2 x i32] [
  i32 0,
  i32 sub (i32 ptrtoint (ptr blockaddress(@pick, %"second one") to i32), i32 ptrtoint (ptr blockaddress(@pick, %first) to i32))
]
@lost = global ptr blockaddress(@pick, %never)

declare i32 @printf(ptr, ...)

define internal void @say(i32 %n) noinline {
  call i32 (ptr, ...) @printf(ptr @tmp0_1, i32 %n)
  ret void
}

define void @"a \22b\22\0A"() {
  call void @say(i32 1)
  ret void
}

define void @r0() {
  call void @say(i32 2)
  ret void
}

define void @"3rd"() {
  call void @say(i32 3)
  ret void
}

define i32 @pick(i32 %which) noinline prefix [4 x i32] [i32 0, i32 0, i32 0, i32 77] {
  %slot = getelementptr i32, ptr @distances, i32 %which
  %distance = load i32, ptr %slot
  %to = getelementptr i8, ptr blockaddress(@pick, %first), i32 %distance
  indirectbr ptr %to, [label %first, label %"second one"]
first:
  ret i32 10
"second one":
  ret i32 20
never:
  ret i32 30
}

define i32 @main() {
  %picked = call i32 @pick(i32 1)
  call void @say(i32 %picked)
  %prefix = load i32, ptr getelementptr (i8, ptr @pick, i32 -4)
  call void @say(i32 %prefix)
  %five = load volatile i32, ptr @p0
  call i32 (ptr, ...) @printf(ptr @last, i32 %five)
  ret i32 0
}
