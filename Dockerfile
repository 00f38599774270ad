FROM python:3.11-slim
COPY requirements/site.txt /tmp/
RUN pip install --no-cache-dir --no-deps -r /tmp/site.txt
COPY . /tmp/slowplay
RUN pip install --no-cache-dir --no-deps /tmp/slowplay \
    && useradd --system slowplay \
    && install -d -o slowplay -m 700 /data
USER slowplay
ENV SLOWPLAY_HOME=/data PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["slowplay"]
CMD ["serve", "--host", "0.0.0.0"]
