// A tiling function's log.
#pragma once

#include "aicore/operator/log.h"

#define ASC_CPU_LOG_DEBUG(...) OP_LOGD("", __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) OP_LOGI("", __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) OP_LOGW("", __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) OP_LOGE("", __VA_ARGS__)
