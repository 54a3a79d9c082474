#include <doctest/doctest.h>

#include "frontend/dialect/key_branches.h"
#include "support/rewriting.h"

using namespace aicore;
using namespace aicore::test;

namespace {

/// With @ for AICORE_UB_ADDRESS.
std::string inBody(const std::string &body) {
  std::string text = squeezed("void f() {" + body + "}");
  for (size_t at = 0; (at = text.find("AICORE_UB_ADDRESS")) != std::string::npos;) text.replace(at, 17, "@");
  return text.substr(8, text.size() - 9);
}

std::string withoutSpaces(std::string text) {
  std::erase(text, ' ');
  return text;
}

std::string typeOf(const std::string &text) {
  const Outline outline(inFile(text), kRoots);
  const std::optional<StatedType> stated = statedTypeOf(outline, outline.declarations.back());
  return stated ? stated->expression.substr(stated->expression.rfind(':') + 1) : "none";
}

bool has(const std::string &text, std::string_view part) { return text.find(part) != std::string::npos; }

} // namespace

TEST_CASE("every form of launch is rewritten") {
  CHECK(inBody("k<<<8, nullptr, s>>>(a);") == R"(AICORE_LAUNCH_AS("k",k)(8,nullptr,s)(a);)");
  CHECK(inBody("k<A<B>, (1 > 2)><<<n >> 1>>>();") ==
        R"-(AICORE_LAUNCH_AS("k<A<B>, (1 > 2)>",k<A<B>,(1>2)>)(n>>1)();)-");
  CHECK(inBody("if (x) ::ns::k\n<<<f(a, b)>>>\n(a);") == R"(if(x)AICORE_LAUNCH_AS("::ns::k",::ns::k)(f(a,b))(a);)");
  CHECK(inBody("else k << <n<T>>> >(a);") == R"(elseAICORE_LAUNCH_AS("k",k)(n<T>)(a);)");
  CHECK(inBody("if (x) (*p)<<<1>>>();") == R"-(if(x)AICORE_LAUNCH_AS("(*p)",(*p))(1)();)-");
  CHECK(inBody("case 1: t.k[i]<<<1>>>();") == R"(case1:AICORE_LAUNCH_AS("t.k[i]",t.k[i])(1)();)");
}

TEST_CASE("what only looks like a launch is left alone") {
  for (const char *text : {"\"k<<<1>>>()\";", "R\"x(\")\"k<<<1>>>())x\";", "friend S &operator<<<T>(S &, V<V<V<T>>>);",
                           "k<<<1;", "<<<1>>>;", "a[aicore] = 1'000;"})
    CHECK(inBody(text) == withoutSpaces(text));
}

TEST_CASE("the vendor's bracket qualifier is a qualifier") {
  const Outline outline(inFile("inline [aicore] void f();"), kRoots);
  CHECK(outline.declarations.at(0).isDevice);
  CHECK(squeezed("inline [aicore] void f();") == "inlinevoidf();");
}

TEST_CASE("a kernel's type is stated by its qualifiers or its body") {
  CHECK(typeOf("extern \"C\" __aicore__ __global__ void k(T a = {}) {}") == "none");
  CHECK(typeOf("__cube__ __global__ void k() {}") == "Cube");
  CHECK(typeOf("__global__ __cube__ void k(); __global__ void k() {}") == "Cube");
  CHECK(typeOf("__global__ __mix__((1), 1) void k() {}") == "Mix1To1");
  CHECK(typeOf("__global__ __mix__(1, kRatio) void k() {}") == "typeOfRatio<1, kRatio>())");
  CHECK(typeOf("__global__ void k() { int a; KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2); }") == "Mix1To2");
  CHECK_THROWS_AS(typeOf("__global__ __mix__(2, 3) void k() {}"), Fatal);
}

TEST_CASE("kernels and vector functions announce themselves, with their launch bounds") {
  CHECK(squeezed("__aicore__ void f() {}") == "voidf(){}");
  CHECK(squeezed("__simt_vf__ __launch_bounds__(N * 2) void f() {}").ends_with(R"(voidf(){AICORE_SIMT_VF("f",N*2)})"));
  CHECK(squeezed("__global__ void __launch_bounds__(64) k() {}") == R"(voidk(){AICORE_KERNEL_AS("k",Inferred,64)})");
  CHECK(squeezed("__simd_vf__ void f() {}") == R"(voidf(){AICORE_SIMD_VF("f")})");
  CHECK_THROWS_AS(squeezed("__global__ __launch_bounds__(1) __maxnreg__(2) void k() {}"), Fatal);
}

TEST_CASE("variables in UB are rewritten, and pointers to UB are not") {
  CHECK(inBody("static __ubuf__ P<A, B> a[2][N], b;") ==
        "typedefP<A,B>AICORE_UB_TYPE(a)[2][N],AICORE_UB_TYPE(b);AICORE_UB_STATIC(a)AICORE_UB_STATIC(b)");
  CHECK(inBody("extern __ubuf__ half a[];") == "typedefhalfAICORE_UB_TYPE(a)[];AICORE_UB_EXTERN(a)");
  CHECK(inBody("__cb__ half b[4];") == "typedefhalfAICORE_UB_TYPE(b)[4];AICORE_CUBE_ARRAY(b,B2)");
  for (const char *alias :
       {"typedef __ubuf__ int T[4];", "using T = __ubuf__ int;", "using U = __ubuf__ int; typedef U T;"})
    CHECK(inBody(alias + std::string("T a; T *p;")).ends_with("typedefTAICORE_UB_TYPE(a);AICORE_UB_STATIC(a)T*p;"));
  for (const char *text : {"__ubuf__ int *a[2];", "__ubuf__ int &r = *p;", "void f(int n, __ubuf__ int a[]);",
                           "using T = __ubuf__ int *; T a;", "Trait<__ubuf__ int> a;"})
    CHECK_FALSE(has(inBody(text), "AICORE"));
  CHECK_THROWS_AS(squeezed("namespace n { extern __ubuf__ half a[]; }"), Fatal);
  CHECK_THROWS_AS(inBody("__ubuf__ int a[2] = {};"), Fatal);
  CHECK_THROWS_AS(inBody("__ubuf__ int a[2]{};"), Fatal);
  CHECK(inBody("__ubuf__ Pair a{};") == "typedefPairAICORE_UB_TYPE(a);AICORE_UB_STATIC(a)");
}

TEST_CASE("a literal is not in UB, and threads leave less of UB") {
  const std::string text = squeezed(R"(__simt_vf__ void idle() {}
    __global__ __vector__ void k() { __ubuf__ const char *format = "%u"; printf(format, GetRuntimeUBSize()); }
    int main() { k<<<1>>>(); })",
                                    Pass::Device);
  CHECK(has(text, "constchar*format="));
  CHECK_FALSE(has(text, "__ubuf__"));
  CHECK(has(text, "aicoreUbSizeBesideThreads()"));
}

TEST_CASE("where address spaces are empty, the operand of a cast to a __ubuf__ pointer may be an address of the chip") {
  CHECK(inBody("p = (__ubuf__ half *)64 + 1;") == "p=(half*)@64+1;");
  CHECK(inBody("return (const __ubuf__ A::B<C> *__restrict)(n);") == "return(constA::B<C>*__restrict)@(n);");
  CHECK(inBody("g(reinterpret_cast<__ubuf__ T *>(a + (b)));") == "g(reinterpret_cast<T*>(@(a+(b))));");
  for (const char *text : {"n = sizeof(__ubuf__ T *) * 2;", "void g(__ubuf__ T *) const;", "p = (__ubuf__ T **)q;",
                           "p = (__ubuf__ T *&)q;", "p = (__ubuf__ T *)nullptr;", "p = (__cbuf__ T *)64;"})
    CHECK_FALSE(has(inBody(text), "@"));
}

TEST_CASE("only the code of a kernel that each thread runs loses its address spaces") {
  const std::string text =
      squeezed("__aicore__ void helper(__ubuf__ int *p) {} __global__ void pure() { helper(0); }"
               "__global__ __vector__ void plain(__gm__ int *p) {} int main() { pure<<<1, 2, 0, 0>>>(); }",
               Pass::Device);
  CHECK(has(text, "helper(int*p)"));
  CHECK(has(text, "plain(__gm__int*p)"));
}

TEST_CASE("an address register is given the loops around it") {
  const auto call = [](const std::string &before, const std::string &after = "") {
    const std::string text = inBody(before + "a = asc_update_addr_reg_b16(n);" + after);
    const size_t start = text.find("b16,") + 4;
    return text.substr(start, text.find(')', start) - start);
  };
  CHECK(call("") == "16");
  CHECK(call("for (int i = 0; i < n; ++i) { g(); for (uint16_t j = 0; j < f(1); j++) ", "}") == "16,i,j");
  CHECK(call("for (int k = 0; k < 2; ++k) {} for (int i = 0; i < n; ++i) {", "}") == "16,i");
  CHECK(call("for (int i = 1; i < n; ++i) for (int j = 0; j < n; j += 2) while (n) {", "}") == "16,-1,-1,-1");
  CHECK(call("for (uint16_t i = 0U; i < n; i += 1) {", "}") == "16,i");
  const auto isIrregular = [](const std::string &rest) {
    return inBody("for (int i = 0; i < n; ++i) { a = asc_update_addr_reg_b8(n);" + rest + "}")
               .find("inIrregularLoop") != std::string::npos;
  };
  for (const char *rest : {"if (n) g(a);", "for (int j = 0; j < n; ++j) g(a);"}) CHECK(isIrregular(rest));
  for (const char *rest : {"if constexpr (1) g(a);", "g(a); for (int j = 0; j < n; ++j) g(b);"})
    CHECK_FALSE(isIrregular(rest));
}

TEST_CASE("built-in variables are declared unless the program has its own") {
  CHECK(squeezed("int blockDim = 8; int f() { return blockDim; }").starts_with("intblockDim"));
  const std::string text = squeezed("const int blockDim = 8; int f() { return threadIdx.x + a.gridDim.x; }");
  CHECK(has(text, "builtin_threadIdx"));
  CHECK_FALSE(has(text, "builtin_blockDim"));
  CHECK(text.ends_with("returnAICORE_BUILTIN(threadIdx).x+a.gridDim.x;}"));
}

TEST_CASE("a simt_api header gives device code the threads' math on float, even with no threads") {
  const auto including = [](const std::string &header) {
    return squeezed("# 1 \"/sdk/include/" + header + "\" 1\n# 2 \"/project/a.asc\" 2\n" +
                    "__aicore__ float f(float x) { return rsqrtf(x); } float g(float x) { return expf(x); }");
  };
  const std::string text = including("simt_api/math_functions.h");
  CHECK(has(text, "return::aicore::simt::math::rsqrtf(x);"));
  CHECK(has(text, "returnexpf(x);"));
  CHECK(has(including("kernel_operator.h"), "returnrsqrtf(x);"));
}

TEST_CASE("a program gets the intrinsics that it names and does not declare") {
  const auto opened = [](const std::string &text) {
    std::string names;
    const std::string declarations = declareUsedNames(Outline(inFile(text), kRoots));
    for (size_t end = 0; (end = declarations.find(';', end + 1)) != std::string::npos;) {
      const size_t start = declarations.rfind(':', end) + 1;
      names += declarations.substr(start, end - start) + ' ';
    }
    return names;
  };
  CHECK(opened("void f() { mad(c, a, b); load_cbuf_to_ca(a, inc); vconv_f322s32r(z); }") ==
        "load_cbuf_to_ca mad vconv_f322s32r inc ");
  CHECK(opened("void f() { int inc = 1; vconv_f322s32x(z); }") == "");
  CHECK(opened("int mad(int a); __global__ void vadd() { mad(get_block_idx()); }") == "get_block_idx ");
  CHECK(opened("namespace own { float vexp = 1; } void f() { vexp(1); }") == "");
  CHECK(opened("enum { inc }; void f() { vmin(1, inc); }") == "vmin ");
}

TEST_CASE("a name that the C library has too is the program's own, except where it can only mean the library's") {
  const LibraryNames library{{"trunc", "y0", "read"}, {"M_PI", "EOF", "NAN"}};
  const auto claimed = [&](const std::string &text) { return squeezed(text, Pass::Native, library); };
  CHECK(claimed("int y0; int f(P p) { return y0 + ::y0 + std::y0 + p.y0; }") ==
        "inty0$own;intf(Pp){returny0$own+::y0$own+std::y0+p.y0;}");
  CHECK(claimed("int y0; struct P { int y0; }; int f(P p) { return p.y0; }").ends_with("returnp.y0$own;}"));
  CHECK(claimed("__global__ void trunc(); int main() { trunc<<<1>>>(); return trunc(1.5); }")
            .ends_with(R"(AICORE_LAUNCH_AS("trunc",trunc$own)(1)();returntrunc(1.5);})"));
  CHECK(claimed("void read(File f); namespace n { int y0; }") == "voidread(Filef);namespacen{inty0;}");
  CHECK(claimed("void f() { const float M_PI = 3; enum { A, EOF }; g(1 * NAN); }")
            .starts_with("#undefEOF#undefM_PIvoid"));
}

TEST_CASE("tests of the tiling key in a function become statements, on the same lines") {
  CHECK(withKeyBranches("void k() {\n#if TILING_KEY_VAR == 1 // One.\n#if A\n#endif\n#elif 2\n#else\n#endif\n}") ==
        "void k() {\nif( TILING_KEY_VAR == 1){ // One.\n#if A\n#endif\n}else if( 2){\n}else{\n}\n}");
  const std::string outside = "#if TILING_KEY_VAR == 1\n#endif\n";
  CHECK(withKeyBranches(outside) == outside);
}

TEST_CASE("the clock of device code has 64 bits") {
  CHECK(squeezed("__aicore__ void f() { t = clock() - a.clock(); } void g() { t = clock(); }") ==
        "voidf(){t=static_cast<uint64_t>(clock())-a.clock();}voidg(){t=clock();}");
}
