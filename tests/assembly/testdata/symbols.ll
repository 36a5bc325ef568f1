$group = comdat any
$"odd group" = comdat any
$single = comdat nodeduplicate

module asm ".globl from_asm"
module asm ".data"
module asm "from_asm: .long 9"

@weak = weak global i32 1
@weak_odr = weak_odr hidden global i32 2
@linkonce = linkonce protected global i32 3
@group = linkonce_odr global i32 4, comdat
@member = linkonce_odr constant i32 5, comdat($"odd group")
@single = global i32 6, comdat
@common = common global [3 x i32] zeroinitializer, align 16
@available = available_externally global i32 7
@optional = extern_weak global i32
@hidden = external hidden global i32
@users = global [3 x ptr] [ptr @optional, ptr @hidden, ptr @available]
@thread = thread_local global i32 8
@thread_zero = thread_local global i64 0
@placed = global i32 9, section "my data"
@placed_constant = constant i32 10, section "my data"
@placed_zero = global i32 0, section ".bss.mine"
@placed_thread = thread_local global i32 11, section ".tdata.mine"
@kept = global i32 12
@llvm.used = appending global [2 x ptr] [ptr @kept, ptr @function], section "llvm.metadata"

@"a space" = global ptr @"a \22quote\22"
@"a \22quote\22" = global ptr @"back\5Cslash"
@"back\5Cslash" = global ptr @"line\0Abreak"
@"line\0Abreak" = global ptr @"1st"
@"1st" = global ptr @"a@b"
@"a@b" = global ptr @"a;b#c//d"
@"a;b#c//d" = global ptr @"\01verbatim"
@"\01verbatim" = global ptr @"λ"
@"λ" = global ptr @"a-b"
@"a-b" = global ptr @r0
@r0 = global ptr @"r1:0"
@"r1:0" = global ptr @.text.like
@.text.like = global ptr @a$b
@a$b = global i32 13

@secret = private global [2 x i32] [i32 14, i32 15]
@func_end0 = private global i32 16
@BB0_1 = private global i32 17
@alias = alias i32, getelementptr (i8, ptr @secret, i32 4)
@weak_alias = weak alias i32, ptr @weak
@function_alias = hidden alias void (), ptr @function
@indirect = ifunc void (), ptr @resolver

define void @function() section "my code" {
  ret void
}

define ptr @resolver() prefix i32 18 {
  ret ptr @function
}

define linkonce_odr void @"odd group"() comdat {
  store volatile ptr @func_end0, ptr @BB0_1
  store volatile ptr @"1st", ptr @r0
  ret void
}
