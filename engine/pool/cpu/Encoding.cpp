#include "pool/cpu/Encoding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pool/cpu/Encoding.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "pool/cpu/Wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace coppice::HWY_NAMESPACE {

double squaredLength(std::span<const double> numbers) {
  const hn::ScalableTag<double> d;
  const std::size_t lanes = hn::Lanes(d);
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  std::size_t i = 0;
  for (; i + 2 * lanes <= numbers.size(); i += 2 * lanes) {
    const auto first = hn::LoadU(d, numbers.data() + i);
    const auto second = hn::LoadU(d, numbers.data() + i + lanes);
    even = hn::MulAdd(first, first, even);
    odd = hn::MulAdd(second, second, odd);
  }
  double sum = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
  for (; i < numbers.size(); ++i) sum += numbers[i] * numbers[i];
  return sum;
}

/// Writes `numbers` times `factor`, and returns the largest absolute product, or infinity if one is a NaN.
template <typename Out>
double writeScaled(std::span<const double> numbers, double factor, Out* out) {
  double largest = 0;
  alongRow<double>(numbers.size(), [&](auto d, std::size_t first, std::size_t last) HWY_ATTR {
    auto tops = hn::Zero(d);
    auto allNumbers = hn::FirstN(d, hn::Lanes(d));
    for (std::size_t i = first; i < last; i += hn::Lanes(d)) {
      const auto value = hn::Mul(hn::LoadU(d, numbers.data() + i), hn::Set(d, factor));
      tops = hn::Max(tops, hn::Abs(value));
      allNumbers = hn::AndNot(hn::IsNaN(value), allNumbers);
      storeWide(d, value, out + i);
    }
    largest = hn::AllTrue(d, allNumbers) ? std::max(largest, hn::GetLane(hn::MaxOfLanes(d, tops))) : HUGE_VAL;
  });
  return largest;
}

template <typename Out>
double writeMean(std::span<const double> sum, double toMean, double lengthPower, Out* out) {
  if (lengthPower == 0) return writeScaled(sum, toMean, out);
  double squares = squaredLength(sum);
  std::vector<double> rescaled;
  if (!std::isnormal(squares)) {
    const double largest = writeScaled(sum, 1, out);
    if (largest == 0) return 0;
    for (const double number : sum) rescaled.push_back(number / largest);
    sum = rescaled;
    toMean *= largest;
    squares = squaredLength(sum);
  }
  const double length = std::sqrt(squares);
  return writeScaled(sum, (lengthPower == 1 ? 1 : std::pow(toMean * length, 1 - lengthPower)) / length, out);
}

/// A product of two floats is exact in float64, so it does not matter whether the processor fuses it with the sum.
template <typename Number>
double rotateNumbers(const Rotation& rotation, Number* vector) {
  constexpr std::size_t rowsInStep = 4;
  const std::size_t columns = rotation.columns;
  HWY_ALIGN std::array<double, Rotation::mostColumns> sums;
  std::fill_n(sums.begin(), columns, 0.0);
  const auto addRows = [&]<std::size_t... Row>(std::size_t top, std::index_sequence<Row...>) HWY_ATTR {
    const float* rows = rotation.matrix->data() + top * columns;
    const std::array<double, sizeof...(Row)> factors{vector[top + Row]...};
    alongRow<double>(columns, [&](auto d, std::size_t first, std::size_t last) HWY_ATTR {
      for (std::size_t i = first; i < last; i += hn::Lanes(d)) {
        auto sum = hn::LoadU(d, &sums[i]);
        ((sum = hn::MulAdd(hn::Set(d, factors[Row]), loadWide(d, rows + Row * columns + i), sum)), ...);
        hn::StoreU(sum, d, &sums[i]);
      }
    });
  };
  std::size_t row = 0;
  for (; row + rowsInStep <= columns; row += rowsInStep) addRows(row, std::make_index_sequence<rowsInStep>());
  for (; row < columns; ++row) addRows(row, std::make_index_sequence<1>());
  return writeScaled(std::span(sums.data(), columns), 1, vector);
}

template <typename Out>
double poolInto(std::span<const double> sum, std::int32_t size, double lengthPower, const Rotation& rotation,
                Out* out) {
  const double largest = writeMean(sum, 1.0 / size, lengthPower, out);
  if (!rotation) return largest;
  const double rotated = rotateNumbers(rotation, out);
  // A vector that float32 made zero must still count as too small.
  return rotated == 0 ? largest : rotated;
}

double poolToFloats(std::span<const double> sum, std::int32_t size, double lengthPower, const Rotation& rotation,
                    float* vector) {
  return poolInto(sum, size, lengthPower, rotation, vector);
}

double poolToDoubles(std::span<const double> sum, std::int32_t size, double lengthPower, const Rotation& rotation,
                     double* vector) {
  return poolInto(sum, size, lengthPower, rotation, vector);
}

void rotateVector(const Rotation& rotation, float* vector) {
  rotateNumbers(rotation, vector);
}

/// The bits of the nearest 16-bit float, ties to even. Highway's own conversions truncate, except to float16 with AVX2.
template <Scalar Type, typename D>
HWY_INLINE auto narrowBits(D d, hn::Vec<D> value) {
  const hn::RebindToUnsigned<D> u;
  const auto bits = hn::BitCast(u, value);
  const auto top = hn::ShiftRight<16>(bits);
  if constexpr (Type == Scalar::BFloat16) {
    return hn::ShiftRight<16>(hn::Add(bits, hn::Add(hn::Set(u, 0x7FFF), hn::And(top, hn::Set(u, 1)))));
  } else if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) {
    const auto halves = hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), value);
    return hn::PromoteTo(u, hn::BitCast(hn::Rebind<std::uint16_t, D>(), halves));
  } else {
    // Adding a power of two 2^13 times as large makes the processor round away the 13 bits that float16 lacks. What is
    // left in the sum's low bits counts float16's steps, whose size stops shrinking at 2^-14.
    const auto least = hn::BitCast(u, hn::Set(d, 0x1p-14F));
    const auto power = hn::Max(hn::And(bits, hn::Set(u, 0x7F800000)), least);
    const auto large = hn::Mul(hn::BitCast(d, power), hn::Set(d, 0x1p13F));
    const auto steps = hn::Sub(hn::BitCast(u, hn::Add(hn::Abs(value), large)), hn::BitCast(u, large));
    return hn::Or(hn::Add(hn::ShiftRight<13>(hn::Sub(power, least)), steps), hn::And(top, hn::Set(u, 0x8000)));
  }
}

template <Scalar Type>
void writeHalves(std::span<const float> vector, std::uint16_t* out) {
  alongRow<float>(vector.size(), [&](auto d, std::size_t first, std::size_t last) HWY_ATTR {
    const hn::Rebind<std::uint16_t, decltype(d)> halves;
    for (std::size_t i = first; i < last; i += hn::Lanes(d)) {
      hn::StoreU(hn::TruncateTo(halves, narrowBits<Type>(d, hn::LoadU(d, vector.data() + i))), halves, out + i);
    }
  });
}

void writeInt8(std::span<const float> vector, std::int8_t* out) {
  alongRow<float>(vector.size(), [&](auto d, std::size_t first, std::size_t last) HWY_ATTR {
    const hn::Rebind<std::int8_t, decltype(d)> codes;
    for (std::size_t i = first; i < last; i += hn::Lanes(d)) {
      const auto scaled = hn::Mul(hn::LoadU(d, vector.data() + i), hn::Set(d, static_cast<float>(int8Scale)));
      hn::StoreU(hn::DemoteTo(codes, nearestIntegers(d, scaled)), codes, out + i);
    }
  });
}

/// The first number of each eight goes to the byte's highest bit.
void writeBits(std::span<const float> vector, std::uint8_t* out) {
  const hn::CappedTag<float, 8> d;
  std::size_t i = 0;
  for (; i + 8 <= vector.size(); i += 8) {
    unsigned byte = 0;
    for (std::size_t part = 0; part < 8; part += hn::Lanes(d)) {
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(d, hn::Gt(hn::Reverse(d, hn::LoadU(d, vector.data() + i + part)), hn::Zero(d)), bits.data());
      byte = byte << hn::Lanes(d) | bits[0];
    }
    out[i / 8] = static_cast<std::uint8_t>(byte);
  }
  if (i < vector.size()) out[i / 8] = 0;
  for (; i < vector.size(); ++i) out[i / 8] |= vector[i] > 0 ? 0x80 >> i % 8 : 0;
}

void encodeVector(std::span<const float> vector, Form form, void* out) {
  if (isBits(form)) return writeBits(vector, static_cast<std::uint8_t*>(out));
  if (form == Form::Int8) return writeInt8(vector, static_cast<std::int8_t*>(out));
  if (form == Form::BFloat16) return writeHalves<Scalar::BFloat16>(vector, static_cast<std::uint16_t*>(out));
  if (scalarOf(form) == Scalar::Float16) return writeHalves<Scalar::Float16>(vector, static_cast<std::uint16_t*>(out));
  std::ranges::copy(vector, static_cast<float*>(out));
}

}  // namespace coppice::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace coppice {

HWY_EXPORT(poolToFloats);
HWY_EXPORT(poolToDoubles);
HWY_EXPORT(rotateVector);
HWY_EXPORT(encodeVector);

double poolSum(std::span<const double> sum, std::int32_t size, double lengthPower, const Rotation& rotation,
               float* vector) {
  return HWY_DYNAMIC_DISPATCH(poolToFloats)(sum, size, lengthPower, rotation, vector);
}

double poolSum(std::span<const double> sum, std::int32_t size, double lengthPower, const Rotation& rotation,
               double* vector) {
  return HWY_DYNAMIC_DISPATCH(poolToDoubles)(sum, size, lengthPower, rotation, vector);
}

void rotateVector(const Rotation& rotation, float* vector) {
  HWY_DYNAMIC_DISPATCH(rotateVector)(rotation, vector);
}

void encodeVector(std::span<const float> vector, Form form, void* out) {
  HWY_DYNAMIC_DISPATCH(encodeVector)(vector, form, out);
}

}  // namespace coppice
#endif
