use flipwire_gpu::{GpuRenderer, Target, View, wgpu};
use flipwire_graph::{Compiler, Document, DrawList, Folder, Output, Sampler, kurbo::Affine};

pub(crate) struct Banner(Output, GpuRenderer, Sampler, DrawList);

impl Banner {
    pub(crate) fn load(folder: &std::path::Path, gpu: &crate::Gpu, title: &str) -> crate::Result<Self> {
        let mut compiler = Compiler::new(Folder::new(folder));
        compiler.set_param("text", title);
        let output =
            compiler.compile(&Document::open(&folder.join("banner.flipwire"))?).output(Some("show"))?;
        Ok(Self(output, GpuRenderer::new(&gpu.device, &gpu.queue)?, Sampler::default(), DrawList::default()))
    }

    pub(crate) fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        to: &wgpu::Texture,
        seconds: f64,
    ) -> crate::Result {
        let Self(output, renderer, sampler, list) = self;
        list.fill(&sampler.sample(&output.clip, seconds)?)?;
        let mut view = View::new([to.width(), to.height()]);
        view.transform = Affine::translate((f64::from(to.width()) / 2.0, f64::from(to.height()) / 2.0));
        renderer.prepare(list, &view, Target::new(to.format()))?.draw(pass);
        Ok(())
    }
}
