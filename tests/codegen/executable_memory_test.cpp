// The jit under systems that restrict executable memory, each imposed on a child process by a seccomp filter.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstdlib>

#include "codegen/kernels.hpp"

namespace polymote::test {
namespace {

/// From now on, this process cannot map memory with all of these permissions.
void forbid(uint32_t permissions) {
  std::array<sock_filter, 8> rules{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args[2])),
      BPF_STMT(BPF_ALU | BPF_AND | BPF_K, permissions),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, permissions, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog program{static_cast<unsigned short>(rules.size()), rules.data()};
  const bool imposed =
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
  if (!imposed || mmap(nullptr, 1, static_cast<int>(permissions), MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {
    std::fputs("the restriction could not be imposed\n", stderr);
    std::_Exit(2);
  }
}

bool works(decltype(codegen::compile_jit) compile) {
  Sample sample{.rows = 20};
  const compiler::Id x = sample.load(compiler::Type::i64, {3, 5, 8});
  sample.store(sample.emit(compiler::Op::mul, compiler::Type::i64, {x, x}));
  return same_outcome(sample, run_reference(sample), run_executable(*compile(sample.kernel), sample));
}

TEST(ExecutableMemoryDeathTest, TheJitNeverAsksForPagesThatAreWritableAndExecutable) {
  const bool available = codegen::jit_available();
  const auto child = [&] {
    forbid(PROT_WRITE | PROT_EXEC);
    std::_Exit(codegen::jit_available() == available && (!available || works(codegen::compile_jit)) ? 0 : 1);
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(0), "");
}

TEST(ExecutableMemoryDeathTest, WithoutItTheJitIsUnavailableAndTheVectorTierWorks) {
  const auto child = [] {
    forbid(PROT_EXEC);
    std::_Exit(!codegen::jit_available() && works(codegen::compile_vector) ? 0 : 1);
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace polymote::test
