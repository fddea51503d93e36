// Draws triangles from the old scene's picture, the new one's, or a plain colour.
import { GlProgram, GpuProgram, Shader, type TextureSource } from 'pixi.js';

const VERTEX = `
in vec4 aPosition;
in vec3 aSource;
in vec4 aColor;
out vec3 vSource;
out vec4 vColor;
uniform mat3 uProjectionMatrix;
uniform mat3 uWorldTransformMatrix;
uniform mat3 uTransformMatrix;
uniform vec4 uWorldColorAlpha;
uniform vec4 uColor;

void main() {
  vec3 position = uProjectionMatrix * uWorldTransformMatrix * uTransformMatrix * aPosition.xyw;
  gl_Position = vec4(position.xy, aPosition.zw);
  vSource = aSource;
  vColor = aColor * uColor * uWorldColorAlpha;
}`;

const FRAGMENT = `
in vec3 vSource;
in vec4 vColor;
out vec4 finalColor;
uniform sampler2D uOut;
uniform sampler2D uIn;

void main() {
  if (vSource.z < 0.5) finalColor = texture(uOut, vSource.xy) * vColor;
  else if (vSource.z < 1.5) finalColor = texture(uIn, vSource.xy) * vColor;
  else finalColor = vColor;
}`;

const WGSL = `
struct Globals {
  uProjectionMatrix: mat3x3<f32>,
  uWorldTransformMatrix: mat3x3<f32>,
  uWorldColorAlpha: vec4<f32>,
  uResolution: vec2<f32>,
}
struct Locals {
  uTransformMatrix: mat3x3<f32>,
  uColor: vec4<f32>,
  uRound: f32,
}
struct Varyings {
  @builtin(position) position: vec4<f32>,
  @location(0) source: vec3<f32>,
  @location(1) color: vec4<f32>,
}
@group(0) @binding(0) var<uniform> globalUniforms: Globals;
@group(1) @binding(0) var<uniform> localUniforms: Locals;
@group(2) @binding(0) var uOut: texture_2d<f32>;
@group(2) @binding(1) var uIn: texture_2d<f32>;
@group(2) @binding(2) var uSampler: sampler;

@vertex fn place(
  @location(0) aPosition: vec4<f32>,
  @location(1) aSource: vec3<f32>,
  @location(2) aColor: vec4<f32>,
) -> Varyings {
  let world = globalUniforms.uWorldTransformMatrix * localUniforms.uTransformMatrix;
  let position = globalUniforms.uProjectionMatrix * world * aPosition.xyw;
  let depth = (aPosition.z + aPosition.w) / 2.0;
  let color = aColor * localUniforms.uColor * globalUniforms.uWorldColorAlpha;
  return Varyings(vec4(position.xy, depth, aPosition.w), aSource, color);
}

@fragment fn shade(at: Varyings) -> @location(0) vec4<f32> {
  if (at.source.z < 0.5) { return textureSampleLevel(uOut, uSampler, at.source.xy, 0.0) * at.color; }
  if (at.source.z < 1.5) { return textureSampleLevel(uIn, uSampler, at.source.xy, 0.0) * at.color; }
  return at.color;
}`;

export function transitionShader(uOut: TextureSource, uIn: TextureSource): Shader {
  return new Shader({
    glProgram: GlProgram.from({
      name: 'transition',
      vertex: VERTEX,
      fragment: FRAGMENT,
      preferredFragmentPrecision: 'highp',
    }),
    gpuProgram: GpuProgram.from({
      name: 'transition',
      vertex: { source: WGSL, entryPoint: 'place' },
      fragment: { source: WGSL, entryPoint: 'shade' },
    }),
    resources: { uOut, uIn, uSampler: uOut.style },
  });
}
