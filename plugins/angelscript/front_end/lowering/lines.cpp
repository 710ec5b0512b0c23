#include "front_end/lowering/lines.hpp"

#include <algorithm>
#include <cstring>

namespace polymote::angelscript {
namespace {

/// "Compiles" a function to a hook that leaves the registers' address in the context's user data.
class RegisterProbe final : public asIJITCompiler {
 public:
  int CompileFunction(asIScriptFunction* function, asJITFunction* output) override {
    asDWORD* entry = function->GetByteCode();
    if (Instruction(bytecode_of(*function), 0).op() != asBC_JitEntry) return asERROR;
    const asPWORD enabled = 1;
    std::memcpy(entry + 1, &enabled, sizeof(enabled));
    *output = [](asSVMRegisters* registers, asPWORD) {
      registers->ctx->SetUserData(registers);
      registers->programPointer += asBCTypeSize[asBCInfo[asBC_JitEntry].type];
    };
    return asSUCCESS;
  }

  void ReleaseJITFunction(asJITFunction /*function*/) override {}
};

}  // namespace

LineFinder::LineFinder(asIScriptEngine& engine) : context_(engine.CreateContext()) {
  static RegisterProbe probe;
  engine.SetJITCompiler(&probe);
  engine.SetEngineProperty(asEP_INCLUDE_JIT_INSTRUCTIONS, 1);
  asIScriptFunction* compiled = nullptr;
  engine.GetModule("probe", asGM_ALWAYS_CREATE)->CompileFunction("probe", "void probe() {}", 0, 0, &compiled);
  engine.SetEngineProperty(asEP_INCLUDE_JIT_INSTRUCTIONS, 0);

  const Owned<asIScriptFunction> function(compiled);
  if (function && context_->Prepare(function.get()) >= 0) context_->Execute();
  registers_ = static_cast<asSVMRegisters*>(context_->GetUserData());
  context_->Unprepare();
}

uint32_t LineFinder::line_of(asIScriptFunction& function, const Instruction& instruction) {
  if (registers_ == nullptr) return 0;
  if (prepared_ != &function && context_->Prepare(&function) < 0) return 0;
  prepared_ = &function;

  registers_->programPointer = function.GetByteCode() + instruction.position();
  const char* section = nullptr;
  const int line = context_->GetLineNumber(0, nullptr, &section);
  registers_->programPointer = nullptr;  // as it was: the function has not started, and has nothing to clean up

  // Default arguments, for one, count their lines in a section of their own.
  const char* own = file_of(function);
  return section != nullptr && own != nullptr && std::strcmp(section, own) == 0
             ? static_cast<uint32_t>(std::max(line, 0))
             : 0;
}

}  // namespace polymote::angelscript
